package dev.millrace.operator.resources;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.millrace.crds.Json;
import dev.millrace.crds.StreamingPipeline;
import dev.millrace.crds.change.Defaults;
import dev.millrace.crds.change.StoredSpec;
import dev.millrace.crds.report.DriverContract;
import dev.millrace.crds.spec.PipelineSpec;
import dev.millrace.operator.state.Control;
import dev.millrace.operator.state.Labels;
import dev.millrace.operator.state.Ledger;
import dev.millrace.operator.state.Ownership;
import dev.millrace.operator.state.Revision;
import dev.millrace.operator.state.Tags;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.util.Optional;

/** A pipeline's control ConfigMap, and those of its revisions. */
public final class ConfigMaps {
    /** By the identity of the text, so a spec is read once and kept for as long as the informer keeps its ConfigMap. */
    private static final LoadingCache<String, PipelineSpec> SPECS = Caffeine.newBuilder()
            .weakKeys()
            .executor(Runnable::run)
            .build(json -> StoredSpec.withDefaults(
                    Json.convert(Json.read(json, Stored.class).spec(), PipelineSpec.class)));

    private ConfigMaps() {}

    /** It has no owner, for the reason given at {@link Metadata#owned}. */
    public static ConfigMap control(Metadata metadata, Ledger ledger) {
        return new ConfigMapBuilder()
                .withMetadata(metadata.labelled()
                        .withName(metadata.controlName())
                        .addToLabels(Tags.of(ledger.standing()))
                        .build())
                .withData(Control.data(ledger))
                .build();
    }

    public static ConfigMap revision(Metadata metadata, Revision revision, ConfigMap control, Claims claims) {
        StreamingPipeline pipeline = metadata.pipeline();
        // A pinned image may be older than the operator, and refuses a field that it does not know.
        var stored = new Stored(
                pipeline.getApiVersion(),
                pipeline.getKind(),
                new Identity(
                        pipeline.getMetadata().getName(), pipeline.getMetadata().getNamespace()),
                Defaults.leftOutOf(revision.spec()));
        return new ConfigMapBuilder()
                .withMetadata(metadata.ofRevision(revision, control))
                .withImmutable(true)
                .addToData(DriverContract.PIPELINE_FILE, Json.write(stored))
                .addToData(
                        DriverContract.EXECUTOR_TEMPLATE_FILE,
                        Json.write(claims.place(JobPods.executor(metadata, revision))))
                .build();
    }

    /** The revision that a ConfigMap holds, if it is one of this pipeline's. */
    public static Optional<Revision> readRevision(Metadata metadata, ConfigMap configMap) {
        String id = Labels.value(configMap, Labels.REVISION);
        return Optional.ofNullable(configMap.getData().get(DriverContract.PIPELINE_FILE))
                .filter(_ -> Ownership.of(configMap, metadata.pipeline()) == Ownership.OURS
                        && configMap.getMetadata().getName().equals(metadata.revisionName(id)))
                .map(json -> new Revision(id, SPECS.get(json)));
    }

    record Stored(String apiVersion, String kind, Identity metadata, JsonNode spec) {}

    record Identity(String name, String namespace) {}
}
