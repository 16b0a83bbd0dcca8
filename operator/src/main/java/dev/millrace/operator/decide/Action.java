package dev.millrace.operator.decide;

import dev.millrace.operator.state.Ledger;
import dev.millrace.operator.state.Revision;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** The one thing to do next for a pipeline. */
public sealed interface Action
        permits Action.Wait,
                Action.OpenLedger,
                Action.CloseLedger,
                Action.Start,
                Action.Remove,
                Action.Prune,
                LedgerChange {
    /**
     * Nothing, until something changes or this much time has passed.
     *
     * @param canBeLonger nothing falls due then, and no other pipeline waits for this one
     */
    record Wait(Duration atMost, boolean canBeLonger) implements Action {}

    /** Create the control ConfigMap, with the checkpoint claimed where that is free. */
    record OpenLedger(Ledger first) implements Action {}

    /** Remove the control ConfigMap, and with it all that it owns. */
    record CloseLedger() implements Action {}

    /** Create a driver, which comes up in standby. */
    record Start(Revision revision) implements Action {}

    /** Delete pods, each with its whole grace period. */
    record Remove(List<Pod> pods) implements Action {}

    /** Delete a revision's objects, and forget its failures. */
    record Prune(String revision) implements Action {}

    /** What a cache may show out of date. */
    enum Source {
        CONFIG_MAPS,
        PODS
    }

    /**
     * What must have been read from the API server itself. That refuses a ledger which was changed from a stale copy, and
     * a cache that has the latest ledger has its revisions too. A new driver cannot write, whatever other pods there are.
     */
    default Set<Source> needsLive() {
        return switch (this) {
            case Wait _, OpenLedger _, LedgerChange.Claim _, LedgerChange.MarkRunning _, LedgerChange.Prove _ ->
                Set.of();
            case LedgerChange _ -> Set.of(Source.PODS);
            case Start _ -> Set.of(Source.CONFIG_MAPS);
            case CloseLedger _, Remove _, Prune _ -> Set.of(Source.CONFIG_MAPS, Source.PODS);
        };
    }

    /** It may take what another pipeline wants too. These are done one at a time, on a fresh look at the others. */
    default boolean isContested() {
        return this instanceof OpenLedger
                || this instanceof LedgerChange.Claim
                || this instanceof LedgerChange.TakePlace
                || this instanceof LedgerChange.TryDefaults;
    }
}
