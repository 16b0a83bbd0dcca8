package dev.millrace.operator.decide;

import dev.millrace.crds.validation.Location;
import dev.millrace.operator.state.Observation;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives each checkpoint to one pipeline: the one that has it already, or else the oldest that asks. */
public final class Checkpoints {
    private static final Comparator<ObjectMeta> SENIORITY = Comparator.comparing(ObjectMeta::getCreationTimestamp)
            .thenComparing(ObjectMeta::getNamespace)
            .thenComparing(ObjectMeta::getName);

    private Checkpoints() {}

    public record Owner(String namespace, String name) {}

    /** The pipeline that keeps this one from the checkpoint that its spec names. */
    public static Optional<Owner> owner(Observation seen) {
        return unclaimed(seen).flatMap(wanted -> holder(wanted, seen).or(() -> elder(wanted, seen)));
    }

    static Optional<LedgerChange> claim(Observation seen) {
        return unclaimed(seen)
                .filter(_ ->
                        !seen.fleet().coversRoot(seen.pipeline()) && owner(seen).isEmpty())
                .map(LedgerChange.Claim::new);
    }

    /** A revision stays stored for as long as a driver of it may run. */
    static Optional<Action> release(Observation seen) {
        List<Location> needed = Stream.concat(Stream.of(seen.desired()), seen.revisions().values().stream())
                .flatMap(revision -> seen.checkpointOf(revision).stream())
                .toList();
        return seen.ledger().standing().checkpoints().stream()
                .filter(held -> !needed.contains(held))
                .findFirst()
                .map(LedgerChange.Release::new);
    }

    private static Optional<Location> unclaimed(Observation seen) {
        return seen.checkpointOf(seen.desired()).filter(_ -> !seen.holdsCheckpoint());
    }

    private static Optional<Owner> holder(Location wanted, Observation seen) {
        return seen.fleet().peers().stream()
                .filter(peer -> peer.standing().checkpoints().stream().anyMatch(wanted::overlaps))
                .map(peer -> new Owner(peer.namespace(), peer.name()))
                .min(Comparator.comparing(Owner::namespace).thenComparing(Owner::name));
    }

    /** Pipelines are reconciled in any order, above all those that were created while the operator was down. */
    private static Optional<Owner> elder(Location wanted, Observation seen) {
        return seen.fleet().rivals().stream()
                .filter(rival -> !rival.isMarkedForDeletion())
                // The folder that the fleet gives a pipeline is not another namespace's to ask for.
                .filter(rival ->
                        !seen.pipeline().getSpec().checkpoint().location().isEmpty()
                                || rival.getMetadata()
                                        .getNamespace()
                                        .equals(seen.pipeline().getMetadata().getNamespace()))
                .filter(rival -> seen.fleet()
                        .checkpointOf(rival)
                        .filter(wanted::overlaps)
                        .isPresent())
                .map(HasMetadata::getMetadata)
                .min(SENIORITY)
                .filter(oldest -> SENIORITY.compare(oldest, seen.pipeline().getMetadata()) < 0)
                .map(oldest -> new Owner(oldest.getNamespace(), oldest.getName()));
    }
}
