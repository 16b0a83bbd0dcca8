package dev.millrace.testbed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** What a process has used so far. */
public record ProcessUsage(double cpuSeconds, long peakMiB) {
    public static ProcessUsage ofRunning(ProcessHandle process) {
        return of(process).orElseThrow(() -> new IllegalStateException("The process " + process.pid() + " has ended"));
    }

    /** Empty once it has ended. */
    private static Optional<ProcessUsage> of(ProcessHandle process) {
        Optional<Long> peak = mebibytes(process, "VmHWM:");
        return process.info()
                .totalCpuDuration()
                .flatMap(cpu -> peak.map(most -> new ProcessUsage(cpu.toMillis() / 1e3, most)));
    }

    /** The memory that a running process has now. */
    public static long residentMiB(ProcessHandle process) {
        return mebibytes(process, "VmRSS:").orElseThrow();
    }

    private static Optional<Long> mebibytes(ProcessHandle process, String field) {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                    .filter(line -> line.startsWith(field))
                    .map(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
                    .findFirst();
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** Waits for it to end, and gives its use as it last was seen. */
    public static ProcessUsage untilEnd(Process process) throws InterruptedException {
        var last = new ProcessUsage(0, 0);
        while (!process.waitFor(Duration.ofMillis(20))) {
            last = of(process.toHandle()).orElse(last);
        }
        return last;
    }
}
