package dev.millrace.operator.observe;

import static java.util.stream.Collectors.toMap;

import dev.millrace.crds.StreamingPipeline;
import dev.millrace.operator.resources.ConfigMaps;
import dev.millrace.operator.resources.Metadata;
import dev.millrace.operator.state.Control;
import dev.millrace.operator.state.Driver;
import dev.millrace.operator.state.Labels;
import dev.millrace.operator.state.Observation;
import dev.millrace.operator.state.Pods;
import dev.millrace.operator.state.Revision;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gathers what the cluster holds for a pipeline, from the informers' caches or from the API server. */
public final class Observer {
    private final KubernetesClient client;
    private final ReportPoller poller;
    private final FleetObserver fleet;
    private final Context<StreamingPipeline> context;

    public Observer(ReportPoller poller, FleetObserver fleet, Context<StreamingPipeline> context) {
        this.client = context.getClient();
        this.poller = poller;
        this.fleet = fleet;
        this.context = context;
    }

    /** Watches the objects of one kind that have a pipeline's labels. */
    public static <R extends HasMetadata> InformerEventSource<R, StreamingPipeline> informer(
            Class<R> kind, EventSourceContext<StreamingPipeline> context) {
        return new InformerEventSource<>(
                InformerEventSourceConfiguration.from(kind, StreamingPipeline.class)
                        .withLabelSelector(Labels.MANAGED)
                        .withSecondaryToPrimaryMapper(object -> Set.of(new ResourceID(
                                Labels.value(object, Labels.PIPELINE),
                                object.getMetadata().getNamespace())))
                        .build(),
                context);
    }

    /** Costs the API server next to nothing, and may be out of date. */
    public Observation cached(StreamingPipeline pipeline) {
        Set<ConfigMap> configMaps = context.getSecondaryResources(ConfigMap.class);
        return observation(
                pipeline, controlOf(pipeline, configMaps), configMaps, context.getSecondaryResources(Pod.class));
    }

    public Observation live(StreamingPipeline pipeline) {
        String namespace = pipeline.getMetadata().getNamespace();
        var api = client.configMaps().inNamespace(namespace);
        List<ConfigMap> configMaps =
                api.withLabels(Labels.selector(pipeline)).list().getItems();
        // Somebody else's ConfigMap of that name lacks the labels.
        Control control = Control.of(
                controlAmong(configMaps, pipeline)
                        .orElseGet(() -> api.withName(new Metadata(pipeline).controlName())
                                .get()),
                pipeline);

        return observation(pipeline, control, configMaps, livePods(pipeline, control));
    }

    public Observation withLivePods(Observation seen) {
        return seen.withPods(livePods(seen.pipeline(), seen.control()));
    }

    private List<Pod> livePods(StreamingPipeline pipeline, Control control) {
        String namespace = pipeline.getMetadata().getNamespace();
        var pods = new ArrayList<>(client.pods()
                .inNamespace(namespace)
                .withLabels(Labels.selector(pipeline))
                .list()
                .getItems());
        // Labels can be patched away, and a driver without them is still a driver.
        for (Driver driver : control.ledger().drivers()) {
            if (pods.stream().noneMatch(pod -> Pods.name(pod).equals(driver.name()))) {
                Optional.ofNullable(client.pods()
                                .inNamespace(namespace)
                                .withName(driver.name())
                                .get())
                        .filter(pod -> driver.uid().equals(pod.getMetadata().getUid()))
                        .ifPresent(pods::add);
            }
        }
        return pods;
    }

    static Control controlOf(StreamingPipeline pipeline, Collection<ConfigMap> configMaps) {
        return Control.of(controlAmong(configMaps, pipeline).orElse(null), pipeline);
    }

    static Map<String, Revision> revisionsOf(StreamingPipeline pipeline, Collection<ConfigMap> configMaps) {
        var metadata = new Metadata(pipeline);
        return configMaps.stream()
                .flatMap(configMap -> ConfigMaps.readRevision(metadata, configMap).stream())
                .collect(toMap(Revision::id, revision -> revision));
    }

    private static Optional<ConfigMap> controlAmong(Collection<ConfigMap> configMaps, StreamingPipeline pipeline) {
        String name = new Metadata(pipeline).controlName();
        return configMaps.stream()
                .filter(configMap -> configMap.getMetadata().getName().equals(name))
                .findFirst();
    }

    private Observation observation(
            StreamingPipeline pipeline, Control control, Collection<ConfigMap> configMaps, Collection<Pod> pods) {
        return Observation.of(
                pipeline,
                fleet.cached(pipeline, control),
                control,
                revisionsOf(pipeline, configMaps),
                List.copyOf(pods),
                poller.sightings(ResourceID.fromResource(pipeline)),
                new StartWarnings(client).of(pods));
    }
}
