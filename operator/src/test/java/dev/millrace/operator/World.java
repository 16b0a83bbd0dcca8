package dev.millrace.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.crds.StreamingPipeline;
import dev.millrace.crds.report.DriverContract;
import dev.millrace.crds.report.DriverReport;
import dev.millrace.crds.report.Trouble;
import dev.millrace.crds.spec.PipelineSpec;
import dev.millrace.crds.status.PipelineCondition;
import dev.millrace.operator.decide.Action;
import dev.millrace.operator.decide.Decision;
import dev.millrace.operator.decide.LedgerChange;
import dev.millrace.operator.resources.JobPods;
import dev.millrace.operator.resources.Metadata;
import dev.millrace.operator.state.Control;
import dev.millrace.operator.state.Driver;
import dev.millrace.operator.state.Failure;
import dev.millrace.operator.state.Ledger;
import dev.millrace.operator.state.Observation;
import dev.millrace.operator.state.Pods;
import dev.millrace.operator.state.Revision;
import dev.millrace.operator.state.Sighting;
import dev.millrace.operator.status.Diagnosis;
import dev.millrace.operator.status.Statuses;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A cluster as plain values, in which the pure decision is played out against a clock that the test turns. */
public final class World {
    public final StreamingPipeline pipeline;
    public final List<Pod> pods = new ArrayList<>();
    public final Map<String, Revision> revisions = new HashMap<>();
    public final Map<String, Sighting> sightings = new HashMap<>();
    public final Map<String, String> warnings = new HashMap<>();
    public final List<Action> actions = new ArrayList<>();
    public Instant now = Instant.parse("2027-01-05T12:00:00Z");
    public ConfigMap control;
    /** What a new driver is refused with, given the pods that there are. */
    public Supplier<Optional<Failure>> refusal = Optional::empty;

    private final Worlds fleet;
    private int serial;

    public World(String... lines) {
        this(new Worlds(), lines);
    }

    World(Worlds fleet, String... lines) {
        this.fleet = fleet;
        pipeline = Samples.pipeline(lines);
        fleet.all.add(this);
    }

    /** A pipeline whose first driver is consuming. */
    public static World running(String... lines) {
        var world = new World(lines);
        world.settle();
        world.bringUp(world.newest());
        return world;
    }

    /** The same, once it has committed records. */
    public static World proven(String... lines) {
        World world = running(lines);
        world.commit(world.newest());
        return world;
    }

    public Observation seen() {
        return Observation.of(
                pipeline,
                fleet.around(pipeline, Control.of(control, pipeline)),
                Control.of(control, pipeline),
                revisions,
                List.copyOf(pods),
                sightings,
                warnings);
    }

    /** Acts until there is nothing to do, and records the status. */
    public Action.Wait settle() {
        for (int step = 0; step < 30; step++) {
            Observation seen = seen();
            Action action = Decision.next(seen, now);
            if (action instanceof Action.Wait wait) {
                pipeline.setStatus(Statuses.of(seen, Diagnosis.of(seen, now), now));
                return wait;
            }
            actions.add(action);
            perform(action, ledger());
        }
        throw new AssertionError("The decision never comes to rest: " + actions.getLast());
    }

    public Ledger ledger() {
        return Control.of(control, pipeline).ledger();
    }

    /** The name of the pod that has leave. A pod's UID here is its name. */
    public String leave() {
        return control.getData().get(DriverContract.LEAVE_KEY);
    }

    public Pod newest() {
        return pods.reversed().stream()
                .filter(pod -> !Pods.isExecutor(pod))
                .findFirst()
                .orElseThrow();
    }

    public String state() {
        return pipeline.getStatus().state();
    }

    public PipelineCondition condition(String type) {
        return pipeline.getStatus().conditions().stream()
                .filter(each -> each.type().equals(type))
                .findFirst()
                .orElseThrow();
    }

    /** The revision of the driver that has leave. */
    public Revision inForce() {
        return revisions.get(ledger().holder().orElseThrow().revision());
    }

    public void edit(String... lines) {
        edit(Samples.spec(lines));
    }

    public void edit(PipelineSpec spec) {
        pipeline.setSpec(spec);
        pipeline.getMetadata().setGeneration(pipeline.getMetadata().getGeneration() + 1);
        settle();
    }

    /** Time passes, and each driver goes on giving its last answer. */
    public void pass(Duration time) {
        Instant later = now.plus(time);
        sightings.replaceAll(
                (_, sighting) -> sighting.report() == null ? sighting : sighting.answered(sighting.report(), later));
        passInSilence(time);
    }

    public void passInSilence(Duration time) {
        now = now.plus(time);
        settle();
    }

    public void bringUp(Pod driver) {
        report(driver, DriverReport.Phase.STANDBY);
        report(driver, DriverReport.Phase.RUNNING);
    }

    /** The newest driver reaches standby, and the pods that are told to go do so. */
    public Pod handOver() {
        Pod next = newest();
        report(next, DriverReport.Phase.STANDBY);
        pods.stream().filter(Pod::isMarkedForDeletion).toList().forEach(this::vanish);
        assertThat(leave()).isEqualTo(Pods.name(next));
        return next;
    }

    /** The newest driver gets leave and ends so. Time passes until another may start. */
    public void failWithLeave(PodStatus end) {
        become(handOver(), end);
        pass(Duration.ofMinutes(5));
    }

    public void commit(Pod driver) {
        report(
                driver,
                new DriverReport(
                        Pods.name(driver),
                        DriverReport.Phase.RUNNING,
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        true,
                        false));
    }

    public void reportStaleSecrets(Pod driver, boolean areStale) {
        report(driver, sightings.get(Pods.name(driver)).report().withStaleSecrets(areStale));
    }

    public void report(Pod driver, DriverReport.Phase phase) {
        report(driver, phase, (Trouble) null);
    }

    public void report(Pod driver, DriverReport.Phase phase, Trouble.Cause cause) {
        report(driver, phase, new Trouble(cause, "Mend it."));
    }

    public void report(Pod driver, DriverReport.Phase phase, Trouble trouble) {
        report(driver, new DriverReport(Pods.name(driver), phase, trouble, null, null, null, null, null, false, false));
    }

    public void report(Pod driver, DriverReport report) {
        driver.setStatus(new PodStatusBuilder()
                .withPhase("Running")
                .withPodIP("127.0.0.2")
                .build());
        sightings.put(
                Pods.name(driver),
                sightings.getOrDefault(Pods.name(driver), Sighting.none(now)).answered(report, now));
        settle();
    }

    public void become(Pod pod, PodStatus status) {
        pod.setStatus(status);
        settle();
    }

    public void vanish(Pod pod) {
        pods.remove(pod);
        settle();
    }

    public void terminate(Pod pod) {
        pod.getMetadata().setDeletionTimestamp(now.plusSeconds(120).toString());
    }

    public Pod executorOf(Pod driver) {
        Pod executor = add(JobPods.executor(new Metadata(pipeline), seen().desired()), "executor-");
        executor.getMetadata().getLabels().put(DriverContract.DRIVER_LABEL, Pods.name(driver));
        executor.setStatus(new PodStatusBuilder().withPhase("Running").build());
        return executor;
    }

    /** A pod that looks like a driver in every way, and is not in the ledger. */
    public Pod lookalike() {
        return driverPod(seen().desired());
    }

    private Pod driverPod(Revision revision) {
        return add(JobPods.driver(new Metadata(pipeline), revision, Samples.control(pipeline)), "driver-");
    }

    private Pod add(Pod pod, String prefix) {
        serial++;
        pod.getMetadata().setName(prefix + serial);
        pod.getMetadata().setUid(prefix + serial);
        pod.getMetadata().setCreationTimestamp(now.toString());
        pod.getSpec().setNodeName("node-a");
        pods.add(pod);
        return pod;
    }

    private void perform(Action action, Ledger ledger) {
        switch (action) {
            case Action.Wait _ -> {}
            case Action.OpenLedger(Ledger first) -> {
                control = Samples.control(pipeline);
                write(first);
            }
            case Action.CloseLedger _ -> control = null;
            case Action.Start(Revision revision) -> start(revision, ledger);
            case LedgerChange change -> write(change.applyTo(ledger, now));
            case Action.Remove(List<Pod> unwanted) -> {
                unwanted.forEach(this::terminate);
                pods.removeIf(pod -> pod.isMarkedForDeletion() && Pods.hasEnded(pod));
            }
            case Action.Prune(String revision) -> {
                revisions.remove(revision);
                write(ledger.withoutRevision(revision));
            }
        }
    }

    private void start(Revision revision, Ledger ledger) {
        revisions.put(revision.id(), revision);
        write(refusal.get()
                .map(failure -> ledger.refused(revision.id(), failure, now))
                .orElseGet(() -> {
                    String name = Pods.name(driverPod(revision));
                    return ledger.started(new Driver(name, name, revision.id(), null, null));
                }));
    }

    private void write(Ledger ledger) {
        control = Control.of(control, pipeline).holding(ledger);
    }
}
