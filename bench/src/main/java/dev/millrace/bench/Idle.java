package dev.millrace.bench;

import dev.millrace.bench.work.Workload;
import dev.millrace.bench.work.Workloads;
import dev.millrace.testbed.ProcessUsage;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.ThreadUtils;

/** The CPU time that one second costs when no records come: 0.02 is 2% of a core. */
final class Idle {
    /** For the JIT compiler to finish what the warm-up gave it. */
    private static final Duration SETTLING = Duration.ofSeconds(10);

    /** A whole number of each trigger. */
    private static final Duration SPAN = Duration.ofSeconds(20);

    private Idle() {}

    static List<Result> run(Venue venue, Options options) throws IOException {
        var results = new ArrayList<Result>();
        try (var race = new Race(venue, options)) {
            for (Workload workload : Workloads.IDLE) {
                results.addAll(race.inTurns(workload, (contender, racer, round) -> {
                    try (var live = new LivePass(venue, workload, contender, racer, round)) {
                        ThreadUtils.sleepQuietly(SETTLING);
                        double before = ProcessUsage.ofRunning(racer.handle()).cpuSeconds();
                        ThreadUtils.sleepQuietly(SPAN);
                        double share = (ProcessUsage.ofRunning(racer.handle()).cpuSeconds() - before)
                                / (double) SPAN.toSeconds();
                        Result whole = live.finish();
                        return List.of(new Result(
                                workload.name(),
                                contender.label(),
                                0,
                                share,
                                share,
                                whole.peakMiB(),
                                whole.checksum()));
                    }
                }));
            }
        }
        return results;
    }
}
