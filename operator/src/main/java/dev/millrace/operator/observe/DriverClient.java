package dev.millrace.operator.observe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.crds.Json;
import dev.millrace.crds.history.Reading;
import dev.millrace.crds.history.Readings;
import dev.millrace.crds.report.DriverContract;
import dev.millrace.crds.report.DriverReport;
import dev.millrace.crds.report.HistoryReport;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Asks drivers over HTTP. An answer that is late, oversized, malformed or another pod's counts as none. */
public final class DriverClient {
    private static final Logger LOG = Logger.getLogger(DriverClient.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(3);
    private static final Duration CLEANING = Duration.ofSeconds(30);
    private static final int MAX_REPORT_BYTES = 64 * 1024;
    private static final int MAX_HISTORY_BYTES = 2 * 1024 * 1024;

    private final HttpClient http;
    private final int port;

    /** It shares the API client's threads and code, and ends with {@code vertx}. */
    public DriverClient(Vertx vertx, int port) {
        http = vertx.createHttpClient(
                new HttpClientOptions().setConnectTimeout((int) TIMEOUT.toMillis()),
                // It goes through the connections to the whole fleet.
                new PoolOptions().setCleanerPeriod((int) CLEANING.toMillis()));
        this.port = port;
    }

    Optional<DriverReport> report(String uid, String address) throws InterruptedException {
        return get(address, DriverContract.REPORT_PATH, MAX_REPORT_BYTES, DriverReport.class)
                .filter(report -> uid.equals(report.podUid()) && report.phase() != null)
                .filter(report -> report.trouble() == null || report.trouble().cause() != null);
    }

    public Optional<HistoryReport> history(String uid, String address) throws InterruptedException {
        return get(address, DriverContract.HISTORY_PATH, MAX_HISTORY_BYTES, HistoryReport.class)
                .filter(history -> uid.equals(history.podUid()) && areInOrder(history.readings()))
                .filter(history -> history.partitions() != null
                        && history.partitions().size() <= HistoryReport.MOST_PARTITIONS
                        && !history.partitions().contains(null));
    }

    private static boolean areInOrder(@Nullable List<Reading> readings) {
        return readings != null
                && readings.size() <= Readings.MOST
                && readings.stream().allMatch(DriverClient::isWhole)
                && IntStream.range(1, readings.size())
                        .allMatch(index -> readings.get(index - 1).atMillis()
                                < readings.get(index).atMillis());
    }

    private static boolean isWhole(@Nullable Reading reading) {
        return reading != null
                && reading.totals() != null
                && Stream.of(
                                reading.totals().stepMillis(),
                                reading.totals().deadLetters(),
                                reading.totals().lateBy())
                        .noneMatch(counts -> counts.values().stream().anyMatch(count -> count == null));
    }

    private <T> Optional<T> get(String address, String path, int maxBytes, Class<T> type) throws InterruptedException {
        Future<HttpClientRequest> request = http.request(
                new RequestOptions().setHost(address).setPort(port).setURI(path).setConnectTimeout(TIMEOUT.toMillis()));
        Future<Buffer> body = request.compose(sent -> sent.send().compose(response -> bodyOf(response, maxBytes)));
        try {
            // Unlike a request's own time-out, this one covers the body too.
            Buffer answer =
                    body.toCompletionStage().toCompletableFuture().get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
            return Optional.ofNullable(Json.read(answer.toString(UTF_8), type));
        } catch (ExecutionException | TimeoutException | IllegalArgumentException e) {
            LOG.debugf(e, "No answer to %s from the driver at %s", path, address);
            return Optional.empty();
        } finally {
            if (!body.succeeded()) {
                request.onSuccess(abandoned -> abandoned.connection().close());
            }
        }
    }

    private static Future<Buffer> bodyOf(HttpClientResponse response, int maxBytes) {
        if (response.statusCode() != HttpURLConnection.HTTP_OK) {
            return Future.failedFuture("Status " + response.statusCode());
        }
        Promise<Buffer> whole = Promise.promise();
        Buffer body = Buffer.buffer();
        response.handler(part -> {
                    if (body.length() + part.length() > maxBytes) {
                        whole.tryFail("Over " + maxBytes + " bytes");
                    } else {
                        body.appendBuffer(part);
                    }
                })
                .exceptionHandler(whole::tryFail)
                .endHandler(_ -> whole.tryComplete(body));
        return whole.future();
    }
}
