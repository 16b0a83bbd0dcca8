package dev.millrace.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.crds.Json;
import dev.millrace.testbed.Checkout;
import dev.millrace.testbed.ControlPlane;
import dev.millrace.testbed.Folders;
import dev.millrace.testbed.ProcessUsage;
import dev.millrace.testbed.ServerProcess;
import java.io.IOException;
import java.net.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Pattern;

/** {@code bench/run fleet}. It prints a line of JSON for each contender, and the rest of its findings to standard error. */
final class FleetRace {
    private static final int SUBMISSIONS = 3;

    private static final Duration IDLE = Duration.ofSeconds(30);

    /** Long enough for each pipeline's figures to be written once. */
    private static final Duration BUSY = Duration.ofSeconds(70);

    private static final Pattern WRITES = Pattern.compile(
            "(?m)^apiserver_request_total\\{.*,resource=\"(?!leases|selfsubject)(?!.*subresource=\"token).*verb=\"(?:POST|PUT|PATCH|APPLY|DELETE)\".* (\\S+)$");

    private final Path directory = Folders.emptied(Checkout.file("target/fleet"));
    private final ControlPlane controlPlane = ControlPlane.start(directory.resolve("control-plane"));
    private OperatorProcess installed = OperatorProcess.install(controlPlane);
    private ServerProcess operator = installed.start(directory.resolve("operator.log"), installed.jobImage());
    private final StandInFleet fleet = new StandInFleet(controlPlane.client());

    private FleetRace() {}

    static void main(String[] arguments) {
        try {
            var race = new FleetRace();
            long idleWrites = race.run(Integer.parseInt(arguments[0]));
            race.submit();
            assertThat(idleWrites).as("writes for idle pipelines").isZero();
            System.exit(0);
        } catch (Exception | AssertionError e) {
            System.err.println(e);
            System.exit(1);
        }
    }

    /** Gives the number of writes for idle pipelines. */
    private long run(int pipelines) throws InterruptedException {
        long start = System.nanoTime();
        int tenth = pipelines / 10;
        fleet.grow(pipelines - 2 * tenth);
        var before = fleet.grow(tenth);
        List<StandInDriver> broken = fleet.drivers().subList(0, tenth);
        broken.subList(0, tenth / 2).forEach(StandInDriver::hang);
        broken.subList(tenth / 2, tenth).forEach(StandInDriver::close);
        var during = fleet.grow(tenth);
        double seconds = (System.nanoTime() - start) / 1e9;
        double cpuSeconds = usage().cpuSeconds();
        System.err.printf(
                Locale.ROOT,
                "The operator has used %.1f s of CPU, and %d MiB at most%n",
                cpuSeconds,
                usage().peakMiB());
        tell("From apply to pod", fleet.members(), StandInFleet.Member::podNanos);
        tell("From apply to Ready, before any driver hung", before, StandInFleet.Member::readyNanos);
        tell("From apply to Ready, with " + tenth + " hung or unreachable", during, StandInFleet.Member::readyNanos);

        broken.forEach(StandInDriver::answer);
        Thread.sleep(Duration.ofSeconds(8));
        Pipeline.eventually().until(fleet::areAllReady);
        Thread.sleep(Duration.ofSeconds(5));
        long idleWrites = watch("Idle", IDLE, () -> {});
        long peakMiB = usage().peakMiB();
        // This makes it look at every pipeline again.
        idleWrites += restart(pipelines);
        var _ = watch(
                "With every driver committing batches",
                BUSY,
                () -> fleet.drivers().forEach(StandInDriver::commitBatch));
        print("millrace", pipelines, seconds, new ProcessUsage(cpuSeconds, Math.max(peakMiB, usage().peakMiB())));
        return idleWrites;
    }

    /** Gives the number of writes. */
    private long restart(int pipelines) {
        long writes = writes();
        long start = System.nanoTime();
        operator.close();
        installed = installed.onFreePorts();
        operator = installed.start(directory.resolve("operator.log"), installed.jobImage());
        // Each is looked at once at the start, and again when its driver has answered.
        Pipeline.eventually()
                .until(() -> sum(Pattern.compile("(?m)^millrace_reconciliations_total (\\S+)$"), operatorMetrics())
                        >= 2L * pipelines);
        writes = writes() - writes;
        System.err.printf(
                Locale.ROOT,
                "A killed operator had the fleet in hand again after %.1f s and %d writes%n",
                (System.nanoTime() - start) / 1e9,
                writes);
        assertThat(fleet.drivers()).as("the drivers that there have been").hasSize(pipelines);
        assertThat(controlPlane.client().pods().inAnyNamespace().list().getItems())
                .hasSize(pipelines);
        return writes;
    }

    /** Gives the number of writes, but for those of leases, its own token and the questions about its own rights. */
    private long watch(String state, Duration window, Runnable eachSecond) throws InterruptedException {
        long writes = writes();
        double cpuSeconds = usage().cpuSeconds();
        for (int second = 0; second < window.toSeconds(); second++) {
            eachSecond.run();
            Thread.sleep(Duration.ofSeconds(1));
        }
        double cores = (usage().cpuSeconds() - cpuSeconds) / window.toSeconds();
        writes = writes() - writes;
        System.err.printf(
                Locale.ROOT,
                "%s: %.3f cores, and %d writes in %d s besides the lease%n",
                state,
                cores,
                writes,
                window.toSeconds());
        return writes;
    }

    /** Stock spark-submit in cluster mode, which ends once it has created its pod. Its launcher's JVM is not counted. */
    private void submit() throws IOException, InterruptedException {
        operator.close();
        long start = System.nanoTime();
        var total = new ProcessUsage(0, 0);
        for (int number = 0; number < SUBMISSIONS; number++) {
            Process submission = controlPlane
                    .command(
                            ServerProcess.JAVA,
                            "-cp",
                            Checkout.file("job-image/target/image/lib") + "/*",
                            "org.apache.spark.deploy.SparkSubmit",
                            "--master",
                            "k8s://" + controlPlane.client().getMasterUrl(),
                            "--deploy-mode",
                            "cluster",
                            "--name",
                            "job" + number,
                            "--class",
                            "Job",
                            "--conf",
                            "spark.kubernetes.container.image=spark",
                            "--conf",
                            "spark.kubernetes.submission.waitAppCompletion=false",
                            "local:///job.jar")
                    .redirectErrorStream(true)
                    .redirectOutput(directory.resolve("spark-submit.log").toFile())
                    .start();
            ProcessUsage last = ProcessUsage.untilEnd(submission);
            total = new ProcessUsage(total.cpuSeconds() + last.cpuSeconds(), Math.max(total.peakMiB(), last.peakMiB()));
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        assertThat(controlPlane
                        .client()
                        .pods()
                        .withLabel("spark-role", "driver")
                        .list()
                        .getItems())
                .as("spark-submit's pods")
                .hasSize(SUBMISSIONS);
        print("spark-submit", SUBMISSIONS, seconds, total);
    }

    private ProcessUsage usage() {
        return ProcessUsage.ofRunning(operator.process().toHandle());
    }

    private long writes() {
        return sum(WRITES, controlPlane.client().raw("/metrics"));
    }

    private String operatorMetrics() throws IOException {
        try (var in = installed
                .http()
                .resolve("/metrics")
                .toURL()
                .openConnection(Proxy.NO_PROXY)
                .getInputStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static long sum(Pattern series, String metrics) {
        return Math.round(series.matcher(metrics)
                .results()
                .mapToDouble(line -> Double.parseDouble(line.group(1)))
                .sum());
    }

    private static void tell(
            String what,
            List<StandInFleet.Member> members,
            Function<StandInFleet.Member, CompletableFuture<Long>> step) {
        double[] seconds = members.stream()
                .mapToDouble(member -> member.secondsTo(step.apply(member)))
                .sorted()
                .toArray();
        System.err.printf(
                Locale.ROOT,
                "%s: %.2f s at the median, %.2f s at the 99th percentile%n",
                what,
                seconds[seconds.length / 2],
                seconds[seconds.length * 99 / 100]);
    }

    private static void print(String contender, int started, double seconds, ProcessUsage usage) {
        System.err.printf(
                Locale.ROOT,
                "%s: %.1f ms of CPU for each pipeline started%n",
                contender,
                1000 * usage.cpuSeconds() / started);
        System.out.println(Json.write(Map.of(
                "workload",
                "fleet",
                "contender",
                contender,
                "records",
                started,
                "seconds",
                seconds,
                "cpuSeconds",
                usage.cpuSeconds(),
                "peakMiB",
                usage.peakMiB(),
                "checksum",
                "")));
    }
}
