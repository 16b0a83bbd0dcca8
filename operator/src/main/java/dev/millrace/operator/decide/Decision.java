package dev.millrace.operator.decide;

import dev.millrace.operator.state.Ledger;
import dev.millrace.operator.state.Move;
import dev.millrace.operator.state.Observation;
import dev.millrace.operator.state.Ownership;
import dev.millrace.operator.state.Pods;
import dev.millrace.operator.state.StopReason;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides a pipeline's next step from its spec, what is observed and the clock, and from nothing else. */
public final class Decision {
    private static final Duration WHILE_CHANGING = Duration.ofSeconds(5);
    private static final Duration WHILE_SETTLED = Duration.ofSeconds(30);

    private final Observation seen;
    private final Ledger ledger;
    private final Instant now;

    private Decision(Observation seen, Instant now) {
        this.seen = seen;
        this.ledger = seen.ledger();
        this.now = now;
    }

    public static Action next(Observation seen, Instant now) {
        var decision = new Decision(seen, now);
        return decision.noteFailure()
                .or(decision::passLeave)
                .or(decision::forgetEnded)
                .or(decision::removePods)
                .or(decision::pursueSpec)
                .or(decision::prune)
                .or(() -> Checkpoints.release(seen))
                .orElseGet(decision::pause);
    }

    private Optional<Action> noteFailure() {
        return ledger.active()
                .<Action>flatMap(driver -> Failures.of(driver, seen, now)
                        .map(failure -> new LedgerChange.Fail(driver, failure, seen.hasCommitted(driver)))
                        .stream())
                .findFirst();
    }

    /** Output stands still until leave has moved, so this comes before any tidying up. */
    private Optional<Action> passLeave() {
        if (seen.isDeleted() || seen.isSuspended()) {
            return Optional.empty();
        }
        return new Rollbacks(seen, now).next().or(new HandOver(seen, now)::grant);
    }

    private Optional<Action> forgetEnded() {
        return ledger.drivers().stream()
                .filter(driver -> seen.podOf(driver).map(Pods::hasEnded).orElse(true))
                .findFirst()
                .map(LedgerChange.Forget::new);
    }

    private Optional<Action> removePods() {
        List<Pod> unwanted = Writers.unwanted(seen);
        return unwanted.isEmpty() ? Optional.empty() : Optional.of(new Action.Remove(unwanted));
    }

    private Optional<Action> pursueSpec() {
        return switch (seen.control().ownership()) {
            case FOREIGN -> Optional.empty();
            case MISSING -> seen.isDeleted() ? Optional.empty() : Optional.of(openLedger());
            case LEFTOVER -> closeOnceDrained();
            case OURS -> {
                if (seen.isDeleted()) {
                    yield stopAll(StopReason.PIPELINE_DELETED).or(this::closeOnceDrained);
                }
                yield new DefaultsRollout(seen, now)
                        .next()
                        .or(() -> Checkpoints.claim(seen))
                        .or(() -> seen.isSuspended() ? suspend() : run());
            }
        };
    }

    private Action openLedger() {
        Ledger opened = Ledger.openedWith(seen.fleet().defaults());
        return new Action.OpenLedger(
                Checkpoints.claim(seen).map(claim -> claim.applyTo(opened, now)).orElse(opened));
    }

    private Optional<Action> run() {
        return new Rollout(seen, now).next().or(new HandOver(seen, now)::next);
    }

    /** People suspend a pipeline to mend it, so resuming must not bring the old revision back. */
    private Optional<Action> suspend() {
        var change = new LedgerChange.Suspend(seen.currentImage());
        return stopAll(StopReason.SUSPENDED)
                .or(() -> onlyIf(ledger.drivers().isEmpty() && !ledger.equals(change.applyTo(ledger, now)), change));
    }

    private Optional<Action> stopAll(StopReason reason) {
        return ledger.active().findFirst().map(driver -> new LedgerChange.Stop(driver, reason));
    }

    private Optional<Action> closeOnceDrained() {
        return onlyIf(Writers.all(seen).isEmpty(), new Action.CloseLedger());
    }

    private Optional<Action> prune() {
        return Stream.concat(seen.revisions().keySet().stream(), ledger.setbacks().keySet().stream())
                .filter(_ -> seen.control().ownership() == Ownership.OURS)
                .filter(revision -> !revision.equals(seen.desired().id())
                        && !ledger.history().keeps(revision))
                .filter(revision -> ledger.drivers().stream()
                        .noneMatch(driver -> driver.revision().equals(revision)))
                .min(Comparator.naturalOrder())
                .map(Action.Prune::new);
    }

    private Action pause() {
        boolean isSettled =
                Writers.all(seen).stream().allMatch(pod -> Pods.isRunning(pod) && !pod.isMarkedForDeletion())
                        // Nothing tells a pipeline that another has given up a checkpoint or a place in the rollout.
                        && seen.holdsCheckpoint()
                        && !seen.isBehind()
                        && seen.dueDefaults().equals(ledger.defaults())
                        && ledger.drivers().stream().allMatch(driver -> driver.runningSinceMillis() != null);
        List<Duration> retries = ledger.setbacks().values().stream()
                .map(setback -> Duration.between(now, setback.retryAt()))
                .filter(Duration::isPositive)
                .toList();
        boolean holdsPlace = ledger.standing().isAt(Move.Stage.MOVING)
                || ledger.standing().adoption().isOnTrial();
        return new Action.Wait(
                Stream.concat(Stream.of(isSettled ? WHILE_SETTLED : WHILE_CHANGING), retries.stream())
                        .min(Comparator.naturalOrder())
                        .orElseThrow(),
                isSettled && retries.isEmpty() && !holdsPlace);
    }

    private static Optional<Action> onlyIf(boolean condition, Action action) {
        return condition ? Optional.of(action) : Optional.empty();
    }
}
