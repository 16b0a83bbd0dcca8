package dev.millrace.operator.decide;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.crds.Json;
import dev.millrace.crds.report.Trouble;
import dev.millrace.operator.state.Driver;
import dev.millrace.operator.state.Failure;
import dev.millrace.operator.state.Observation;
import dev.millrace.operator.state.Pods;
import dev.millrace.operator.state.Sighting;
import dev.millrace.operator.state.StopReason;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Finds that a driver has died or hangs, and says why. */
public final class Failures {

    private static final Duration SILENCE_TO_RESTART = Duration.ofMinutes(5);
    private static final Duration LEAST_TIME_FOR_A_BATCH = Duration.ofMinutes(30);

    /** What the JVM exits with under {@code -XX:+ExitOnOutOfMemoryError}. */
    private static final int HEAP_EXHAUSTED = 3;

    private static final int SIGKILL = 137;
    private static final int SIGTERM = 143;

    private Failures() {}

    static Optional<Failure> of(Driver driver, Observation seen, Instant now) {
        Pod pod = seen.podOf(driver).orElse(null);
        if (pod == null) {
            return Optional.of(Failure.of(StopReason.DELETED));
        }
        return eviction(pod)
                .or(() -> pod.isMarkedForDeletion() ? Optional.of(Failure.of(StopReason.DELETED)) : exit(pod))
                .map(failure -> hasPassedBefore(driver, seen) ? worthRetrying(failure) : failure)
                .or(() -> seen.sightingOf(driver).flatMap(sighting -> hang(driver, sighting, seen, now)));
    }

    private static boolean hasPassedBefore(Driver driver, Observation seen) {
        return !seen.ledger().hasLeave(driver)
                && driver.revision().equals(seen.ledger().lastRan());
    }

    /** A spec that passed its checks before now fails on something beside it, such as a Secret, which can be mended. */
    private static Failure worthRetrying(Failure failure) {
        Trouble trouble = failure.trouble();
        return trouble.cause() == Trouble.Cause.INVALID_SPEC
                ? new Failure(failure.reason(), new Trouble(Trouble.Cause.PREFLIGHT_FAILED, trouble.message()))
                : failure;
    }

    public static boolean isSilent(Driver driver, Observation seen, Instant now) {
        return seen.sightingOf(driver)
                .filter(sighting -> sighting.isSilent(now))
                .isPresent();
    }

    /** Why a pod's job has ended, if it has. */
    public static Optional<Failure> exit(Pod pod) {
        ContainerStateTerminated end = Pods.containerState(pod).getTerminated();
        if (end == null) {
            return Optional.of(pod)
                    .filter(Pods::hasEnded)
                    .map(_ -> Failure.of(
                            StopReason.CRASHED,
                            "Its node gave it up: %s. Check the node."
                                    .formatted(
                                            requireNonNullElse(pod.getStatus().getMessage(), "no cause is given"))));
        }
        return Optional.of(lastWords(end)
                .map(trouble -> new Failure(StopReason.CRASHED, trouble))
                .orElseGet(() -> meaning(end)));
    }

    private static Optional<Failure> eviction(Pod pod) {
        if (!pod.isMarkedForDeletion() && !Pods.hasEnded(pod)) {
            return Optional.empty();
        }
        return Pods.condition(pod, "DisruptionTarget", "True")
                .map(condition -> requireNonNullElse(condition.getMessage(), ""))
                .or(() -> Optional.of(Pods.status(pod))
                        .filter(status -> "Evicted".equals(status.getReason()))
                        .map(status -> requireNonNullElse(status.getMessage(), "")))
                .map(cause -> Failure.of(StopReason.EVICTED, StopReason.EVICTED.sentence() + " " + cause));
    }

    private static Optional<Trouble> lastWords(ContainerStateTerminated end) {
        try {
            return Optional.ofNullable(end.getMessage())
                    .map(message -> Json.read(message, Trouble.class))
                    .filter(trouble -> trouble.cause() != null);
        } catch (IllegalArgumentException _) {
            // The container runtime writes its own errors here, as plain text.
            return Optional.empty();
        }
    }

    private static Failure meaning(ContainerStateTerminated end) {
        int code = requireNonNullElse(end.getExitCode(), 1);
        if ("OOMKilled".equals(end.getReason()) || code == HEAP_EXHAUSTED) {
            return Failure.of(StopReason.OUT_OF_MEMORY);
        }
        return switch (code) {
            case 0, SIGTERM -> Failure.of(StopReason.EXITED);
            case SIGKILL -> Failure.of(StopReason.KILLED);
            default ->
                Failure.of(
                        StopReason.CRASHED,
                        "It ended with exit code %d. %s Read its log, and check that the image is a Millrace job image."
                                .formatted(code, requireNonNullElse(end.getMessage(), "")));
        };
    }

    private static Optional<Failure> hang(Driver driver, Sighting sighting, Observation seen, Instant now) {
        if (now.isAfter(sighting.answeredAt().plus(SILENCE_TO_RESTART))) {
            return Optional.of(Failure.of(StopReason.UNRESPONSIVE));
        }
        Duration triggers = Optional.ofNullable(seen.revisions().get(driver.revision()))
                .map(revision -> revision.trigger().multipliedBy(10))
                .orElse(Duration.ZERO);
        Instant idleBefore = now.minus(LEAST_TIME_FOR_A_BATCH).minus(triggers);
        boolean isStuck = seen.ledger().hasLeave(driver)
                && seen.ledger().leaveChanged().isBefore(idleBefore)
                && sighting.advancedAt().isBefore(idleBefore);
        return isStuck ? Optional.of(Failure.of(StopReason.NO_PROGRESS)) : Optional.empty();
    }
}
