package dev.millrace.bench;

import dev.millrace.bench.engine.MillraceEngine;
import dev.millrace.bench.engine.MillraceRun;
import dev.millrace.bench.racer.Contender;
import dev.millrace.bench.racer.Pass;
import dev.millrace.bench.racer.Racer;
import dev.millrace.bench.work.Workload;
import dev.millrace.bench.work.Workloads;
import dev.millrace.crds.Json;
import dev.millrace.crds.report.DriverReport;
import dev.millrace.job.run.Monitor;
import dev.millrace.testbed.ProcessUsage;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/**
 * A JVM that deduplicates a steady feed into Delta and Kafka. For each tenth of the time it gives the median batch's
 * seconds, the CPU seconds for each batch, and the memory at its end: resident as {@code soak}, and the heap that is
 * still in use after a collection as {@code soak-heap}.
 */
public final class Soak {
    private static final int PER_SECOND = 2000;
    private static final int PARTS = 10;
    private static final Duration POLL = Duration.ofMillis(250);

    private Soak() {}

    /** The arguments are the pass, and a tenth's length. */
    public static void main(String[] arguments) {
        Racer.runAndExit(() -> {
            try (MillraceRun run = MillraceEngine.open(Workloads.SOAK, Json.read(arguments[0], Pass.class))) {
                run.runDuring(() -> {
                    System.out.println(Json.write("ready"));
                    var results = new ArrayList<Result>();
                    for (int part = 1; part <= PARTS; part++) {
                        results.addAll(watch(run.monitor(), "tenth-" + part, Duration.parse(arguments[1])));
                    }
                    if (run.monitor().records().allDeadLetters() > 0) {
                        throw new IllegalStateException(
                                "Records were refused: " + run.monitor().records());
                    }
                    System.out.println(Json.write(results));
                });
            }
        });
    }

    static List<Result> run(Venue venue, Options options) throws IOException {
        Workload workload = Workloads.SOAK;
        Duration length = Duration.ofMillis(Math.round(options.minutes * 60_000));
        Pass pass = venue.open(workload, Contender.MILLRACE, "pass", "input-soak", 0, workload.pace());
        try (Feed feed = venue.feed(workload, pass.topic(), Duration.ofMillis(50));
                var jvm = new Jvm(
                        Soak.class,
                        List.of(Json.write(pass), length.dividedBy(PARTS).toString()))) {
            var _ = jvm.answer(String.class);
            for (long second = 0; second < length.toSeconds() && jvm.handle().isAlive(); second++) {
                feed.sendSteadily(PER_SECOND, PER_SECOND, _ -> {});
            }
            return List.of(jvm.answer(Result[].class));
        } finally {
            venue.clear(pass);
        }
    }

    private static List<Result> watch(Monitor monitor, String part, Duration length) throws InterruptedException {
        ProcessHandle self = ProcessHandle.current();
        long readBefore = monitor.records().read();
        double cpuBefore = ProcessUsage.ofRunning(self).cpuSeconds();
        var batchMillis = new HashMap<Long, Long>();
        long lastRead = readBefore;
        for (long end = System.nanoTime() + length.toNanos(); System.nanoTime() - end < 0; ) {
            Thread.sleep(POLL);
            DriverReport report = monitor.report("");
            if (report.progress() != null
                    && report.records() != null
                    && report.records().read() > lastRead) {
                lastRead = report.records().read();
                batchMillis.put(report.progress().batchId(), report.progress().batchMillis());
            }
        }
        if (batchMillis.isEmpty()) {
            return List.of();
        }
        int batches = batchMillis.size();
        long records = (lastRead - readBefore) / batches;
        double seconds = batchMillis.values().stream().sorted().toList().get(batches / 2) / 1e3;
        double cpuSeconds = (ProcessUsage.ofRunning(self).cpuSeconds() - cpuBefore) / batches;
        var resident = new Result("soak", part, records, seconds, cpuSeconds, ProcessUsage.residentMiB(self), "");
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        var heap = new Result(
                "soak-heap",
                part,
                records,
                seconds,
                cpuSeconds,
                memory.getHeapMemoryUsage().getUsed() >> 20,
                "");
        System.err.println(resident + ", with " + heap.peakMiB() + " MiB of heap in use");
        return List.of(resident, heap);
    }
}
