package dev.millrace.operator;

import dev.millrace.operator.dashboard.DashboardServer;
import dev.millrace.operator.metrics.Metrics;
import dev.millrace.operator.observe.DriverClient;
import dev.millrace.operator.state.Overview;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.Router;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Serves the metrics on the operator's HTTP port, and the dashboard on a port of its own. */
@Singleton
final class Monitoring {
    private static final Logger LOG = Logger.getLogger(Monitoring.class);

    private final Metrics metrics = new Metrics();
    private final CompletableFuture<Overview> shown = new CompletableFuture<>();
    private final InetSocketAddress address;
    private volatile @Nullable DashboardServer dashboard;

    Monitoring(
            @ConfigProperty(name = "millrace.dashboard.host") String host,
            @ConfigProperty(name = "millrace.dashboard.port") int port) {
        address = new InetSocketAddress(host, port);
    }

    void route(@Observes Router router) {
        router.get("/metrics")
                .blockingHandler(request -> request.response()
                        .putHeader("Content-Type", Metrics.CONTENT_TYPE)
                        .end(Buffer.buffer(metrics.scrape())));
    }

    /** Only the leader gives the pipelines' series, or each would be counted twice. */
    void lead() {
        var _ = shown.thenAccept(metrics::include);
    }

    void show(Overview overview, DriverClient drivers) {
        shown.complete(overview);
        try {
            var started = new DashboardServer(address, overview, drivers);
            dashboard = started;
            LOG.infof("The dashboard is at %s", started.uri());
        } catch (IOException e) {
            // Pipelines need their operator more than people need the dashboard.
            LOG.errorf(
                    "There is no dashboard, since %s cannot be opened (%s)."
                            + " Check MILLRACE_DASHBOARD_HOST and MILLRACE_DASHBOARD_PORT.",
                    address, e.getMessage());
        }
    }

    <T> T measure(Supplier<T> reconciliation) {
        return metrics.measure(reconciliation);
    }

    @PreDestroy
    void close() {
        if (dashboard != null) {
            dashboard.close();
        }
    }
}
