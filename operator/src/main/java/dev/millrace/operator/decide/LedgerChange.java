package dev.millrace.operator.decide;

import dev.millrace.crds.spec.FleetDefaults;
import dev.millrace.crds.validation.Location;
import dev.millrace.operator.state.Adoption;
import dev.millrace.operator.state.Driver;
import dev.millrace.operator.state.Failure;
import dev.millrace.operator.state.Ledger;
import dev.millrace.operator.state.Move;
import dev.millrace.operator.state.Rollback;
import dev.millrace.operator.state.StopReason;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An action that only rewrites the ledger. */
public sealed interface LedgerChange extends Action {

    /** Give a driver leave to run. */
    record Grant(Driver driver) implements LedgerChange {}

    /** Note that a driver consumes, which begins its healthy stretch. */
    record MarkRunning(Driver driver) implements LedgerChange {}

    /** Note that a revision has committed a batch of records. */
    record Prove(String revision) implements LedgerChange {}

    /** Note that a driver is to go. Its pod is removed next, so the reason outlives an operator that dies between. */
    record Stop(Driver driver, StopReason reason) implements LedgerChange {}

    /** Stop a running driver before its successor is ready. */
    record MakeRoom(Driver driver, String revision) implements LedgerChange {}

    /** Note a driver's failure, and back off. */
    record Fail(Driver driver, Failure failure, boolean hadCommitted) implements LedgerChange {}

    /** Go back to the last good revision, or undo that. */
    record NoteRollback(Rollback rollback) implements LedgerChange {}

    /** Drop a driver that has ended, and take back its leave. */
    record Forget(Driver driver) implements LedgerChange {}

    /** Forget the failures, and the revisions to fall back on. */
    record Suspend(String image) implements LedgerChange {}

    /** Make a checkpoint this pipeline's. */
    record Claim(Location checkpoint) implements LedgerChange {}

    /** Give up a checkpoint that no driver of this pipeline will use. */
    record Release(Location checkpoint) implements LedgerChange {}

    /** Take one of the rollout's places. */
    record TakePlace(Move move) implements LedgerChange {}

    /** Note how a move to the shared image stands, or that it is over. */
    record NoteMove(@Nullable Move move) implements LedgerChange {}

    /** Adopt the fleet's changed defaults, and take a place until they have proved themselves. */
    record TryDefaults(FleetDefaults defaults) implements LedgerChange {}

    /** Adopt them without a place, or give the place back. */
    record NoteDefaults(Adoption adoption) implements LedgerChange {}

    default Ledger applyTo(Ledger ledger, Instant now) {
        return switch (this) {
            case Grant(Driver driver) -> ledger.granted(driver, now);
            case MarkRunning(Driver driver) -> ledger.running(driver, now);
            case Prove(String revision) -> ledger.with(ledger.history().proved(revision));
            case Stop(Driver driver, StopReason reason) -> ledger.stopping(driver, reason);
            case MakeRoom(Driver driver, String revision) -> ledger.makingRoom(driver, revision);
            case Fail(Driver driver, Failure failure, boolean hadCommitted) ->
                ledger.failed(driver, failure, hadCommitted, now);
            case NoteRollback(Rollback rollback) -> ledger.with(rollback);
            case Forget(Driver driver) -> ledger.without(driver, now);
            case Suspend(String image) -> ledger.suspended(image);
            case Claim(Location checkpoint) -> ledger.with(ledger.standing().claiming(checkpoint));
            case Release(Location checkpoint) -> ledger.with(ledger.standing().releasing(checkpoint));
            case TakePlace(Move move) -> ledger.with(ledger.standing().with(move));
            case TryDefaults(FleetDefaults defaults) ->
                ledger.with(ledger.standing().adopting(new Adoption(defaults, true)));
            case NoteDefaults(Adoption adoption) ->
                ledger.with(ledger.standing().adopting(adoption));
            case NoteMove note -> ledger.with(ledger.standing().with(note.move()));
        };
    }
}
