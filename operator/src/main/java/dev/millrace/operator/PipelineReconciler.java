package dev.millrace.operator;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.crds.StreamingPipeline;
import dev.millrace.crds.manifest.DefaultsFile;
import dev.millrace.crds.manifest.ManifestException;
import dev.millrace.crds.report.DriverContract;
import dev.millrace.crds.spec.FleetDefaults;
import dev.millrace.operator.act.Actor;
import dev.millrace.operator.act.ApiErrors;
import dev.millrace.operator.act.Events;
import dev.millrace.operator.act.StatusRecorder;
import dev.millrace.operator.decide.Action;
import dev.millrace.operator.decide.Reason;
import dev.millrace.operator.decide.Writers;
import dev.millrace.operator.observe.CachedOverview;
import dev.millrace.operator.observe.DriverClient;
import dev.millrace.operator.observe.FleetObserver;
import dev.millrace.operator.observe.Observer;
import dev.millrace.operator.observe.ReportPoller;
import dev.millrace.operator.observe.Takings;
import dev.millrace.operator.state.Fleet;
import dev.millrace.operator.state.Observation;
import dev.millrace.operator.state.Ownership;
import dev.millrace.operator.status.Diagnosis;
import dev.millrace.operator.status.Verdict;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.rate.RateLimited;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.vertx.core.Vertx;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/** Observes, decides, acts and records. */
@ControllerConfiguration(name = "millrace", finalizerName = "millrace.dev/drain")
// A turn that is put off waits out the period, and in a hand-over the output waits with it.
@RateLimited(maxReconciliations = 5, within = 100, unit = TimeUnit.MILLISECONDS)
@GradualRetry(maxAttempts = -1, maxInterval = 30_000)
public final class PipelineReconciler implements Reconciler<StreamingPipeline>, Cleaner<StreamingPipeline> {

    private static final Duration SOON = Duration.ofSeconds(1);
    private static final Duration AFTER_AN_ERROR = Duration.ofSeconds(10);

    private final SimpleInboundEventSource<StreamingPipeline> reports = new SimpleInboundEventSource<>("reports");
    private final DriverClient drivers;
    private final ReportPoller poller;
    private final Takings takings = new Takings();
    private final Fleet settings;
    private final StatusRecorder recorder;
    private final Actor actor;
    private final Monitoring monitoring;

    PipelineReconciler(
            KubernetesClient client,
            Vertx vertx,
            Monitoring monitoring,
            @ConfigProperty(name = "millrace.job-image") String jobImage,
            @ConfigProperty(name = "millrace.rollout-concurrency") int rolloutConcurrency) {
        this.monitoring = monitoring;
        drivers = new DriverClient(vertx, DriverContract.REPORT_PORT);
        poller = new ReportPoller(drivers, reports::propagateEvent);
        settings = Fleet.of(jobImage, rolloutConcurrency, defaults());
        var events = new Events(client);
        recorder = new StatusRecorder(client, events);
        actor = new Actor(client, events);
    }

    /** Not a setting of Quarkus, which would take a {@code $} in it for an expression. */
    private static FleetDefaults defaults() {
        try {
            return DefaultsFile.read(requireNonNullElse(System.getenv("MILLRACE_FLEET_DEFAULTS"), ""));
        } catch (ManifestException e) {
            throw new IllegalArgumentException("The chart's defaults are wrong: " + e.getMessage(), e);
        }
    }

    @Override
    public List<EventSource<?, StreamingPipeline>> prepareEventSources(EventSourceContext<StreamingPipeline> context) {
        var configMaps = Observer.informer(ConfigMap.class, context);
        FleetObserver.index(settings, configMaps, context.getPrimaryCache());
        var pods = Observer.informer(Pod.class, context);
        monitoring.show(new CachedOverview(settings, context.getPrimaryCache(), configMaps, pods, poller), drivers);
        return List.of(pods, configMaps, reports);
    }

    @Override
    public UpdateControl<StreamingPipeline> reconcile(StreamingPipeline pipeline, Context<StreamingPipeline> context) {
        return monitoring.measure(() -> {
            Turn turn = turnOf(pipeline, context);
            // The cache is about to catch up, and that brings another look.
            return UpdateControl.<StreamingPipeline>noUpdate()
                    .rescheduleAfter(actor.hasOvertaken(turn.seen()) ? SOON : record(advance(turn)));
        });
    }

    @Override
    public DeleteControl cleanup(StreamingPipeline pipeline, Context<StreamingPipeline> context) {
        return monitoring.measure(() -> {
            Turn turn = turnOf(pipeline, context);
            turn.readLive();
            Outcome outcome = advance(turn);
            Ownership control = turn.seen().control().ownership();
            if (Writers.all(turn.seen()).isEmpty() && (control == Ownership.MISSING || control == Ownership.FOREIGN)) {
                return DeleteControl.defaultDelete();
            }
            return DeleteControl.noFinalizerRemoval().rescheduleAfter(record(outcome));
        });
    }

    private Turn turnOf(StreamingPipeline pipeline, Context<StreamingPipeline> context) {
        var fleet = new FleetObserver(settings, context);
        return new Turn(pipeline, new Observer(poller, fleet, context), fleet, actor, takings);
    }

    private Outcome advance(Turn turn) {
        try {
            return turn.play()
                    .map(wait -> new Outcome(turn.seen(), Diagnosis.of(turn.seen(), Instant.now()), pauseFor(wait)))
                    .orElseGet(() -> new Outcome(turn.seen(), null, SOON));
        } catch (KubernetesClientException e) {
            if (ApiErrors.isConflict(e)) {
                return new Outcome(turn.seen(), null, SOON);
            }
            if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
                throw e;
            }
            String message = "The API server refused the operator (%s). Check its rights and the namespace's quota."
                    .formatted(ApiErrors.describe(e));
            return new Outcome(turn.seen(), new Verdict(Reason.PREFLIGHT_FAILED, message), AFTER_AN_ERROR);
        } finally {
            poller.follow(
                    ResourceID.fromResource(turn.seen().pipeline()), turn.seen().addresses());
        }
    }

    /** The poller tells of any news, so a large fleet's settled pipelines need few looks by the clock. */
    private Duration pauseFor(Action.Wait wait) {
        return wait.canBeLonger()
                ? Collections.max(List.of(wait.atMost(), poller.figuresPause().multipliedBy(4)))
                : wait.atMost();
    }

    /** Brings the status up to date, and says when to look again. */
    private Duration record(Outcome outcome) {
        Verdict verdict = outcome.verdict();
        return verdict != null && recorder.record(outcome.seen(), verdict) ? outcome.pause() : SOON;
    }

    /** A turn that was cut short has no verdict. */
    private record Outcome(Observation seen, @Nullable Verdict verdict, Duration pause) {}
}
