package dev.millrace.operator.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.millrace.crds.Json;
import dev.millrace.crds.history.Reading;
import dev.millrace.crds.history.Totals;
import dev.millrace.crds.report.DriverContract;
import dev.millrace.crds.report.HistoryReport;
import dev.millrace.operator.Showcase;
import dev.millrace.operator.World;
import dev.millrace.operator.observe.DriverClient;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** A real dashboard, and a server that answers for every driver. */
final class Stand implements AutoCloseable {
    final Showcase fleet = new Showcase();
    final AtomicInteger asked = new AtomicInteger();
    final DashboardServer dashboard;
    volatile String history = "";

    private final HttpServer driver;
    private final Vertx vertx = Vertx.vertx();

    Stand() {
        var anyPort = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
        try {
            driver = HttpServer.create(anyPort, 0, DriverContract.HISTORY_PATH, exchange -> {
                try (exchange) {
                    asked.incrementAndGet();
                    exchange.sendResponseHeaders(200, 0);
                    exchange.getResponseBody().write(history.getBytes(UTF_8));
                }
            });
            driver.start();
            dashboard = new DashboardServer(
                    anyPort, fleet, new DriverClient(vertx, driver.getAddress().getPort()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Half an hour, in the second half of which one sink slows down until batches outlast the trigger. */
    void show(World world, String sinkAndTopic) {
        var readings = new ArrayList<Reading>();
        long start = world.now.toEpochMilli() - 1_800_000;
        long at = start;
        long lag = 0;
        Totals totals = Totals.NONE;
        for (int batch = 0; batch < 165; batch++) {
            long sink = 2600 + Math.clamp((batch - 80) * 110L, 0, 5900) + Math.round(400 * Math.sin(batch / 3.0));
            var steps = Map.of(
                    "checkpoint",
                    400L,
                    "read",
                    1100L,
                    "parse",
                    1500L,
                    "state",
                    1200L + batch * 7L,
                    "sink " + sinkAndTopic,
                    sink);
            long took = Totals.sum(steps);
            long elapsed = Math.max(10_000, took);
            lag += Math.round(elapsed * (8.6 + 0.6 * Math.sin(batch / 9.0)));
            long offsets = Math.min(lag, 100_000);
            lag -= offsets;
            at += elapsed;
            totals = totals.plus(new Totals(1, offsets, offsets, steps, Map.of(), Map.of()));
            long rows = Math.round(2_400_000 * Math.tanh(batch / 50.0));
            readings.add(new Reading(at, start, totals, lag, took, 100_000, 2, at - 600_000 - lag / 9, rows));
        }
        List<HistoryReport.PartitionLag> partitions = IntStream.range(0, 6)
                .mapToObj(index -> new HistoryReport.PartitionLag(sinkAndTopic, index, 750_000 / (index + 1)))
                .toList();
        history = Json.write(new HistoryReport(world.leave(), readings, partitions));
        fleet.show(world);
    }

    @Override
    public void close() {
        dashboard.close();
        vertx.close();
        driver.stop(0);
    }
}
