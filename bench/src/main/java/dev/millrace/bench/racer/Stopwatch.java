package dev.millrace.bench.racer;

import static java.util.Objects.requireNonNull;

import dev.millrace.testbed.ProcessUsage;
import org.jspecify.annotations.Nullable;

/** Wall and CPU time, from the first start to the last stop. Any thread may press it. */
public final class Stopwatch {
    private record Moment(long nanos, double cpuSeconds) {
        static Moment now() {
            return new Moment(
                    System.nanoTime(),
                    ProcessUsage.ofRunning(ProcessHandle.current()).cpuSeconds());
        }
    }

    private @Nullable Moment start;
    private @Nullable Moment stop;

    public synchronized void start() {
        if (start == null) {
            start = Moment.now();
        }
    }

    public synchronized void stop() {
        stop = Moment.now();
    }

    synchronized Measure take(long records, String checksum) {
        Moment first = requireNonNull(start, "The stopwatch was not started");
        Moment last = requireNonNull(stop, "The stopwatch was not stopped");
        start = null;
        stop = null;
        return new Measure(
                records,
                (last.nanos - first.nanos) / 1e9,
                last.cpuSeconds - first.cpuSeconds,
                ProcessUsage.ofRunning(ProcessHandle.current()).peakMiB(),
                checksum);
    }
}
