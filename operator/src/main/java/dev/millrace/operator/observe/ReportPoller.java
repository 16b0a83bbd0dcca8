package dev.millrace.operator.observe;

import dev.millrace.crds.report.DriverReport;
import dev.millrace.operator.state.Sighting;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Asks each driver for its report on a virtual thread of its own, so that one that hangs delays nobody. */
public final class ReportPoller implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(ReportPoller.class);
    private static final Duration WHILE_CHANGING = Duration.ofMillis(500);
    private static final Duration WHILE_RUNNING = Duration.ofSeconds(3);

    private static final Duration IN_A_LARGE_FLEET = Duration.ofSeconds(20);

    /** Of all drivers together: 25 questions a second for as long as that is enough, and 20 writes of status for nothing but new figures. */
    private static final Duration A_QUESTION = Duration.ofMillis(40);

    private static final Duration A_WRITE = Duration.ofMillis(50);

    /** Questions that fall due within it go out together, which costs a fraction of waking for each. */
    private static final Duration TICK = Duration.ofSeconds(1);

    private final Map<ResourceID, Map<String, Poll>> polls = new ConcurrentHashMap<>();
    private final DriverClient drivers;
    private final Consumer<ResourceID> onChange;

    public ReportPoller(DriverClient drivers, Consumer<ResourceID> onChange) {
        this.drivers = drivers;
        this.onChange = onChange;
    }

    /** From now on, polls just these drivers of a pipeline: their addresses by pod UID. */
    public void follow(ResourceID pipeline, Map<String, String> addresses) {
        Map<String, Poll> before = polls.getOrDefault(pipeline, Map.of());
        var after = new HashMap<String, Poll>();
        addresses.forEach((uid, address) ->
                after.put(uid, before.containsKey(uid) ? before.get(uid) : new Poll(pipeline, uid, address)));
        if (after.isEmpty()) {
            polls.remove(pipeline);
        } else {
            polls.put(pipeline, after);
        }
        before.values().stream().filter(poll -> !after.containsKey(poll.uid)).forEach(poll -> poll.thread.interrupt());
        after.values().stream().filter(poll -> !before.containsKey(poll.uid)).forEach(poll -> poll.thread.start());
    }

    /** By pod UID. A driver is absent until it has been asked once. */
    public Map<String, Sighting> sightings(ResourceID pipeline) {
        var sightings = new HashMap<String, Sighting>();
        polls.getOrDefault(pipeline, Map.of())
                .forEach((uid, poll) -> poll.sighting.ifPresent(sighting -> sightings.put(uid, sighting)));
        return sightings;
    }

    @Override
    public void close() {
        polls.keySet().forEach(pipeline -> follow(pipeline, Map.of()));
    }

    /** How long new figures alone wait to be told. It grows with the fleet. */
    public Duration figuresPause() {
        return A_WRITE.multipliedBy(polls.size());
    }

    /** A driver that was running and misses a question is asked again well before its silence counts. */
    private Duration pauseAfter(Optional<DriverReport> answer, Sighting before) {
        boolean runs = answer.or(() -> Optional.ofNullable(before.report()))
                .filter(report -> report.phase() == DriverReport.Phase.RUNNING)
                .isPresent();
        if (!runs) {
            return WHILE_CHANGING;
        }
        return answer.isPresent() ? steadyPause() : WHILE_RUNNING;
    }

    private Duration steadyPause() {
        return Duration.ofSeconds(Math.clamp(
                A_QUESTION.multipliedBy(polls.size()).toSeconds(),
                WHILE_RUNNING.toSeconds(),
                IN_A_LARGE_FLEET.toSeconds()));
    }

    private static Duration onTick(Duration pause) {
        return pause.minusMillis(System.currentTimeMillis() % Math.min(pause.toMillis(), TICK.toMillis()));
    }

    private static boolean isNews(DriverReport report, @Nullable DriverReport told, boolean figuresAreDue) {
        return told == null
                || !(figuresAreDue
                        ? report.equals(told)
                        : report.withoutFigures().equals(told.withoutFigures()));
    }

    private final class Poll {
        private final String uid;
        private final Thread thread;
        private volatile Optional<Sighting> sighting = Optional.empty();

        Poll(ResourceID pipeline, String uid, String address) {
            this.uid = uid;
            thread = Thread.ofVirtual().name("report-" + uid).unstarted(() -> run(pipeline, address));
        }

        private void run(ResourceID pipeline, String address) {
            DriverReport told = null;
            Instant toldAt = Instant.EPOCH;
            try {
                while (true) {
                    Optional<DriverReport> answer = drivers.report(uid, address);
                    Optional<Sighting> before = sighting;
                    Sighting known = before.orElseGet(() -> Sighting.none(Instant.now()));
                    sighting = answer.map(report -> known.answered(report, Instant.now()))
                            .or(() -> Optional.of(known));
                    Instant now = Instant.now();
                    boolean isSilent = answer.isEmpty() && known.isSilent(now);
                    boolean isNews = answer.isPresent()
                            ? isNews(
                                    answer.get(),
                                    told,
                                    toldAt.plus(figuresPause()).isBefore(now))
                            : isSilent && toldAt.plus(Sighting.SILENCE).isBefore(now);
                    if (before.isEmpty() || isNews) {
                        told = answer.orElse(null);
                        toldAt = now;
                        onChange.accept(pipeline);
                    }
                    Thread.sleep(onTick(isSilent ? steadyPause() : pauseAfter(answer, known)));
                }
            } catch (InterruptedException _) {
                LOG.debugf("No longer polling driver %s", uid);
            }
        }
    }
}
