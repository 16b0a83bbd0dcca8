package dev.millrace.operator.dashboard;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.millrace.operator.observe.DriverClient;
import dev.millrace.operator.state.Overview;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;

/** The dashboard's own listener, apart from the port that probes and Prometheus must reach. */
public final class DashboardServer implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(DashboardServer.class);

    /** Any port, since kubectl port-forward may listen on another than this server's. */
    private static final Pattern LOOPBACK =
            Pattern.compile("(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?", Pattern.CASE_INSENSITIVE);

    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                    + " require-trusted-types-for 'script'",
            "Cross-Origin-Resource-Policy",
            "same-origin",
            "X-Content-Type-Options",
            "nosniff",
            "Referrer-Policy",
            "no-referrer",
            "Cache-Control",
            "no-store",
            "Allow",
            "GET");

    private final Assets assets = new Assets();
    private final HttpServer server;

    private final Api api;

    public DashboardServer(InetSocketAddress address, Overview overview, DriverClient drivers) throws IOException {
        server = HttpServer.create(address, 0);

        api = new Api(overview, drivers);
        server.setExecutor(Thread::startVirtualThread);
        server.createContext("/", this::serve);
        server.start();
    }

    public URI uri() {
        String host = server.getAddress().getHostString();
        return URI.create("http://%s:%d/"
                .formatted(
                        host.contains(":") ? "[" + host + "]" : host,
                        server.getAddress().getPort()));
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Reply reply = answer(exchange);
            HEADERS.forEach(exchange.getResponseHeaders()::set);
            exchange.getResponseHeaders().set("Content-Type", reply.type() + "; charset=utf-8");
            if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.sendResponseHeaders(reply.status(), -1);
                return;
            }
            byte[] body = reply.bytes();
            exchange.sendResponseHeaders(reply.status(), body.length);
            exchange.getResponseBody().write(body);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private Reply answer(HttpExchange exchange) throws IOException, InterruptedException {
        if (isForeign(exchange.getRequestHeaders().getOrDefault("Host", List.of()))) {
            return Reply.refusal(HttpURLConnection.HTTP_FORBIDDEN, "Open the dashboard as localhost or 127.0.0.1.");
        }
        if (!exchange.getRequestMethod().equals("GET")) {
            return Reply.refusal(HttpURLConnection.HTTP_BAD_METHOD, "The dashboard is read-only.");
        }
        String path = exchange.getRequestURI().getRawPath();
        try {
            return path.startsWith(Api.ROOT) ? api.get(path) : assets.get(path);
        } catch (RuntimeException e) {
            LOG.warnf(e, "The dashboard could not answer %s", path);
            return Reply.refusal(HttpURLConnection.HTTP_INTERNAL_ERROR, "That failed. See the operator's log.");
        }
    }

    /** A web site that points its own name at 127.0.0.1 could otherwise read the dashboard in a visitor's browser. */
    private boolean isForeign(List<String> hosts) {
        return server.getAddress().getAddress().isLoopbackAddress()
                && !(hosts.size() == 1 && LOOPBACK.matcher(hosts.getFirst()).matches());
    }
}
