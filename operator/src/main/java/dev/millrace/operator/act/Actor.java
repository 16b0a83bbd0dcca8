package dev.millrace.operator.act;

import static java.util.Objects.requireNonNull;

import dev.millrace.crds.report.Trouble;
import dev.millrace.operator.decide.Action;
import dev.millrace.operator.decide.LedgerChange;
import dev.millrace.operator.resources.Metadata;
import dev.millrace.operator.state.Driver;
import dev.millrace.operator.state.Failure;
import dev.millrace.operator.state.Ledger;
import dev.millrace.operator.state.Move;
import dev.millrace.operator.state.Observation;
import dev.millrace.operator.state.Pods;
import dev.millrace.operator.state.Revision;
import dev.millrace.operator.state.Rollback;
import dev.millrace.operator.state.StopReason;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Carries out an action. */
public final class Actor {
    private final KubernetesClient client;
    private final Events events;
    private final Replaced ledgers = new Replaced();

    public Actor(KubernetesClient client, Events events) {
        this.client = client;
        this.events = events;
    }

    /** Whether a later ledger has been written than the one that was seen. */
    public boolean hasOvertaken(Observation seen) {
        ConfigMap control = seen.control().configMap();
        return control != null && ledgers.has(control);
    }

    /** Gives the pipeline as the action has left it, unless that takes another look. */
    public Optional<Observation> perform(Action action, Observation seen, Instant now) {
        Ledger ledger = seen.ledger();
        var objects = new PipelineObjects(client, new Metadata(seen.pipeline()));
        return switch (action) {
            case Action.Wait _ -> Optional.of(seen);
            case Action.OpenLedger(Ledger first) -> Optional.of(seen.with(objects.createControl(first)));
            case Action.CloseLedger _ -> {
                objects.delete(requireNonNull(seen.control().configMap()));
                yield Optional.empty();
            }
            case Action.Start(Revision revision) -> start(revision, objects, seen, now);
            case LedgerChange change -> {
                Observation changed = write(seen, change.applyTo(ledger, now));
                announce(change, seen);
                yield Optional.of(changed);
            }
            case Action.Remove(List<Pod> pods) -> {
                pods.forEach(objects::delete);
                yield Optional.empty();
            }
            case Action.Prune(String revision) -> {
                objects.deleteRevision(revision);
                write(seen, ledger.withoutRevision(revision));
                yield Optional.empty();
            }
        };
    }

    /** Should the ledger not be written, the new pod is a stranger to it: it never gets leave, and is removed. */
    private Optional<Observation> start(Revision revision, PipelineObjects objects, Observation seen, Instant now) {
        Pod pod;
        try {
            pod = objects.createDriver(revision, requireNonNull(seen.control().configMap()));
        } catch (RefusedException e) {
            write(seen, seen.ledger().refused(revision.id(), e.failure(), now));
            tell(seen, true, e.failure().reason().word(), e.failure().trouble().message());
            return Optional.empty();
        }
        var driver = new Driver(Pods.name(pod), pod.getMetadata().getUid(), revision.id(), null, null);
        Observation started = write(seen, seen.ledger().started(driver));
        tell(seen, false, "DriverCreated", "Driver %s starts on revision %s.".formatted(driver.name(), revision.id()));
        return Optional.of(started.with(revision, pod));
    }

    private Observation write(Observation seen, Ledger ledger) {
        ConfigMap changed = seen.control().holding(ledger);
        ConfigMap written = client.resource(changed).update();
        ledgers.note(changed, written);
        return seen.with(written);
    }

    private void announce(LedgerChange change, Observation seen) {
        switch (change) {
            case LedgerChange.Grant(Driver driver) ->
                tell(seen, false, "LeaveGranted", "Driver %s may run: no other can write.".formatted(driver.name()));
            case LedgerChange.Stop(Driver driver, StopReason reason) -> tellOfStop(seen, driver, reason);
            case LedgerChange.MakeRoom(Driver driver, String _) -> tellOfStop(seen, driver, StopReason.MAKING_ROOM);
            case LedgerChange.Fail(Driver driver, Failure(StopReason reason, Trouble trouble), boolean _) ->
                tell(seen, true, reason.word(), "Driver %s is lost. %s".formatted(driver.name(), trouble.message()));
            case LedgerChange.NoteRollback(Rollback rollback) -> tellOfRollback(seen, rollback);
            case LedgerChange.TakePlace(Move move) ->
                tell(seen, false, "RolloutMoving", "Moving to %s.".formatted(move.image()));
            case LedgerChange.NoteMove(Move move)
            when move != null && move.stage() == Move.Stage.FAILED ->
                tell(
                        seen,
                        true,
                        "RolloutHalted",
                        "No other pipeline moves to %s while this one fails on it.".formatted(move.image()));
            case LedgerChange.TryDefaults _ ->
                tell(seen, false, "DefaultsChanged", "Taking up the fleet's changed defaults.");
            case LedgerChange.MarkRunning _,
                    LedgerChange.NoteDefaults _,
                    LedgerChange.Prove _,
                    LedgerChange.Forget _,
                    LedgerChange.Suspend _,
                    LedgerChange.Claim _,
                    LedgerChange.Release _,
                    LedgerChange.NoteMove _ -> {}
        }
    }

    private void tellOfRollback(Observation seen, Rollback rollback) {
        String good = requireNonNull(seen.ledger().history().lastGood());
        if (rollback.stands()) {
            tell(
                    seen,
                    true,
                    "RollingBack",
                    "Going back from revision %s to %s. %s"
                            .formatted(rollback.from(), good, rollback.cause().message()));
        } else {
            tell(
                    seen,
                    true,
                    "RollbackFailed",
                    "Revision %s cannot run either, so %s is tried again. %s"
                            .formatted(good, rollback.from(), requireNonNull(rollback.failedWith())));
        }
    }

    private void tellOfStop(Observation seen, Driver driver, StopReason reason) {
        tell(seen, false, reason.word(), "Stopping driver %s. %s".formatted(driver.name(), reason.sentence()));
    }

    private void tell(Observation seen, boolean isWarning, String reason, String message) {
        events.publish(seen.pipeline(), isWarning, reason, message);
    }
}
