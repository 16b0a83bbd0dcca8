package dev.millrace.operator.state;

import static java.util.stream.Collectors.toMap;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.millrace.crds.StreamingPipeline;
import dev.millrace.crds.change.StoredSpec;
import dev.millrace.crds.report.DriverReport;
import dev.millrace.crds.spec.FleetDefaults;
import dev.millrace.crds.spec.PipelineSpec;
import dev.millrace.crds.validation.Location;
import dev.millrace.crds.validation.Problem;
import dev.millrace.crds.validation.SpecRules;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline and what the cluster holds for it.
 *
 * @param spec the resource's, with the defaults that it has adopted
 * @param desired the revision of the current spec, which may be invalid, on the image that it is to run for now
 * @param revisions those that are stored, by id
 * @param pods the ledger's drivers, and every pod with the pipeline's labels
 * @param sightings by pod UID
 * @param warnings the latest warning event of a pod that is slow to start, by pod UID
 */
public record Observation(
        StreamingPipeline pipeline,
        PipelineSpec spec,
        Revision desired,
        Fleet fleet,
        Control control,
        Map<String, Revision> revisions,
        List<Pod> pods,
        Map<String, Sighting> sightings,
        Map<String, String> warnings) {

    /** Each look asks several times. By the spec's identity, so they are kept for as long as the informer keeps it. */
    private static final LoadingCache<PipelineSpec, List<Problem>> PROBLEMS = Caffeine.newBuilder()
            .weakKeys()
            .executor(Runnable::run)
            .build(spec -> SpecRules.checkForCluster(StoredSpec.withDefaults(spec)));

    public static Observation of(
            StreamingPipeline pipeline,
            Fleet fleet,
            Control control,
            Map<String, Revision> revisions,
            List<Pod> pods,
            Map<String, Sighting> sightings,
            Map<String, String> warnings) {
        PipelineSpec spec = Fleet.specOf(pipeline, control.defaultsOr(fleet.defaults()));
        Revision desired = new Revisions(spec, control.ledger(), revisions, sightings).desired(fleet.image());
        return new Observation(pipeline, spec, desired, fleet, control, revisions, pods, sightings, warnings);
    }

    public Observation among(Fleet others) {
        return new Observation(pipeline, spec, desired, others, control, revisions, pods, sightings, warnings);
    }

    public Observation withPods(List<Pod> latest) {
        return new Observation(pipeline, spec, desired, fleet, control, revisions, latest, sightings, warnings);
    }

    /** The same after a write of the control ConfigMap. */
    public Observation with(ConfigMap written) {
        return of(pipeline, fleet, Control.of(written, pipeline), revisions, pods, sightings, warnings);
    }

    /** The same, with a driver that has just been created. */
    public Observation with(Revision revision, Pod driver) {
        var all = new HashMap<>(revisions);
        all.put(revision.id(), revision);
        return of(
                pipeline,
                fleet,
                control,
                all,
                Stream.concat(pods.stream(), Stream.of(driver)).toList(),
                sightings,
                warnings);
    }

    /** The defaults that it is to adopt, which are the fleet's unless they would move its checkpoint. */
    public FleetDefaults dueDefaults() {
        boolean hasRun = ledger().lastRan() != null || ledger().standing().suspendedOn() != null;
        FleetDefaults held = ledger().defaults();
        FleetDefaults due = hasRun ? fleet.defaults().keepingRootOf(held) : fleet.defaults();
        boolean leavesClaim = hasRun
                && !due.equals(held)
                && checkpointOf(desired)
                        .filter(Location::isOnClaim)
                        .filter(now -> !Location.ofCheckpoint(
                                        Fleet.specOf(pipeline, due),
                                        pipeline.getMetadata().getNamespace())
                                .equals(Optional.of(now)))
                        .isPresent();
        return leavesClaim ? due.keepingVolumesOf(held) : due;
    }

    public Ledger ledger() {
        return control.ledger();
    }

    public List<Problem> problems() {
        if (fleet.coversRoot(pipeline)) {
            return List.of(new Problem(
                    "spec.checkpoint.location",
                    "holds the checkpoints of the whole fleet. Leave it out, or use a folder of this pipeline's own"));
        }
        return PROBLEMS.get(spec);
    }

    public Optional<Revision> stored(@Nullable String revision) {
        return Optional.ofNullable(revision).map(revisions::get);
    }

    /** The revision that the spec has on the shared image. */
    public Revision onSharedImage() {
        return choice().on(fleet.image());
    }

    /** The image that it runs, or last ran. */
    public String currentImage() {
        return choice().currentImage(fleet.image());
    }

    public boolean isPinned() {
        return pipeline.getSpec().image() != null;
    }

    /** Whether it has yet to begin a move to the shared image. */
    public boolean isBehind() {
        return !isPinned() && !desired.image().equals(fleet.image());
    }

    public Optional<Location> checkpointOf(Revision revision) {
        return Location.ofCheckpoint(revision.spec(), pipeline.getMetadata().getNamespace());
    }

    /** Whether a driver of the desired revision may be created. */
    public boolean mayStart() {
        return holdsCheckpoint() && problems().isEmpty();
    }

    public boolean holdsCheckpoint() {
        return checkpointOf(desired)
                .filter(ledger().standing().checkpoints()::contains)
                .isPresent();
    }

    public boolean isDeleted() {
        return pipeline.isMarkedForDeletion();
    }

    public boolean isSuspended() {
        return pipeline.getSpec().suspend();
    }

    public Optional<Pod> podOf(Driver driver) {
        return pods.stream()
                .filter(pod -> driver.uid().equals(pod.getMetadata().getUid()))
                .findFirst();
    }

    public List<Pod> executorsOf(Driver driver) {
        return pods.stream()
                .filter(pod -> Pods.isExecutorOf(pod, driver.name()))
                .sorted(Comparator.comparing(Pods::name))
                .toList();
    }

    public Optional<Sighting> sightingOf(Driver driver) {
        return Optional.ofNullable(sightings.get(driver.uid()));
    }

    public Optional<DriverReport> reportOf(Driver driver) {
        return sightingOf(driver).map(Sighting::report);
    }

    public boolean isIn(Driver driver, DriverReport.Phase phase) {
        return reportOf(driver).filter(report -> report.phase() == phase).isPresent();
    }

    public boolean hasStaleSecrets(Driver driver) {
        return reportOf(driver).filter(DriverReport::hasStaleSecrets).isPresent();
    }

    public boolean hasCommitted(Driver driver) {
        return reportOf(driver).filter(DriverReport::hasCommitted).isPresent();
    }

    /** The addresses of the drivers that can be asked for a report, by pod UID. */
    public Map<String, String> addresses() {
        return ledger().drivers().stream()
                .flatMap(driver -> podOf(driver).stream())
                .filter(pod -> Pods.isRunning(pod) && pod.getStatus().getPodIP() != null)
                .collect(toMap(
                        pod -> pod.getMetadata().getUid(),
                        pod -> pod.getStatus().getPodIP()));
    }

    private Revisions choice() {
        return new Revisions(spec, ledger(), revisions, sightings);
    }
}
