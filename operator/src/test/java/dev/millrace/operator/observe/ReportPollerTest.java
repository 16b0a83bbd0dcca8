package dev.millrace.operator.observe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.millrace.crds.report.DriverContract;
import dev.millrace.crds.report.DriverReport;
import dev.millrace.operator.state.Sighting;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReportPollerTest {
    private static final ResourceID ORDERS = new ResourceID("orders", "shop");
    private static final Map<String, String> DRIVER = Map.of("uid", "127.0.0.1");

    private final AtomicReference<HttpHandler> handler = new AtomicReference<>();
    private final AtomicInteger changes = new AtomicInteger();
    private final Vertx vertx = Vertx.vertx();
    private HttpServer server;
    private ReportPoller poller;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        server.createContext(
                DriverContract.REPORT_PATH, exchange -> handler.get().handle(exchange));
        server.start();
        poller = new ReportPoller(
                new DriverClient(vertx, server.getAddress().getPort()), _ -> changes.incrementAndGet());
    }

    @AfterEach
    void stop() {
        poller.close();
        vertx.close();
        server.stop(0);
    }

    @Test
    void onlyAChangedReportAsksForAReconciliation() {
        AtomicInteger asked = answer(report("CHECKING"));
        poller.follow(ORDERS, DRIVER);
        await().until(() -> asked.get() >= 3);
        assertThat(changes).hasValue(1);

        answer(report("STANDBY"));
        await().until(() -> changes.get() == 2);
        assertThat(firstSighting().report().phase()).isEqualTo(DriverReport.Phase.STANDBY);
    }

    @ParameterizedTest
    @ValueSource(strings = {"<html>", "null", "{\"podUid\":\"uid\"}", "{\"podUid\":\"other\",\"phase\":\"STANDBY\"}"})
    void whatIsNotThisDriversReportIsIgnored(String body) {
        answer(body);
        poller.follow(ORDERS, DRIVER);
        assertThat(firstSighting().report()).isNull();
    }

    @Test
    void anOversizedReportIsIgnored() {
        answer(report("STANDBY") + " ".repeat(100_000));
        poller.follow(ORDERS, DRIVER);
        assertThat(firstSighting().report()).isNull();
    }

    @Test
    void aBodyThatNeverEndsCountsAsSilence() {
        handler.set(exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().flush();
        });
        poller.follow(ORDERS, DRIVER);
        assertThat(firstSighting().report()).isNull();
    }

    @Test
    void aReportUnderAnErrorStatusIsIgnored() {
        handler.set(exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(503, 0);
                exchange.getResponseBody().write(report("STANDBY").getBytes(UTF_8));
            }
        });
        poller.follow(ORDERS, DRIVER);
        assertThat(firstSighting().report()).isNull();
    }

    @Test
    void aDriverThatHungIsHeardOnceItAnswersAgain() {
        handler.set(_ -> {});
        poller.follow(ORDERS, DRIVER);
        assertThat(firstSighting().report()).isNull();
        answer(report("STANDBY"));
        await().until(() -> firstSighting().report() != null);
    }

    @Test
    void aDriverThatIsNoLongerFollowedIsForgotten() {
        answer(report("RUNNING"));
        poller.follow(ORDERS, DRIVER);
        assertThat(firstSighting().report()).isNotNull();

        poller.follow(ORDERS, Map.of());
        assertThat(poller.sightings(ORDERS)).isEmpty();
    }

    private static String report(String phase) {
        return "{\"podUid\":\"uid\",\"phase\":\"%s\"}".formatted(phase);
    }

    private Sighting firstSighting() {
        return await().atMost(Duration.ofMinutes(1))
                .until(() -> poller.sightings(ORDERS).get("uid"), Objects::nonNull);
    }

    private AtomicInteger answer(String body) {
        var asked = new AtomicInteger();
        handler.set(exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(body.getBytes(UTF_8));
                asked.incrementAndGet();
            }
        });
        return asked;
    }
}
