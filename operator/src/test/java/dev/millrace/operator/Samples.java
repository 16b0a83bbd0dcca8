package dev.millrace.operator;

import dev.millrace.crds.StreamingPipeline;
import dev.millrace.crds.manifest.Manifests;
import dev.millrace.crds.spec.FleetDefaults;
import dev.millrace.crds.spec.PipelineSpec;
import dev.millrace.operator.resources.ConfigMaps;
import dev.millrace.operator.resources.Metadata;
import dev.millrace.operator.state.Ledger;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;

/** Pipelines for tests. */
public final class Samples {
    public static final String IMAGE = "millrace/job:1";
    /** Passes as a manifest, but cannot run in a pod: the folder is on no claim. */
    public static final String INVALID = "checkpoint: {location: /nowhere}";

    private static final String LEAST = """
            apiVersion: millrace.dev/v1alpha1
            kind: StreamingPipeline
            metadata: {name: orders}
            spec:
              source:
                kafka: {bootstrapServers: "kafka:9092", topics: [orders], propertiesFromSecret: kafka.login}
              parse:
                json: {schema: "id STRING"}
              sinks:
                - name: lake
                  delta: {path: "s3a://lake/orders"}
            """;

    private Samples() {}

    /** The least spec, with more lines. */
    public static PipelineSpec spec(String... lines) {
        return altered("", "", lines);
    }

    /** The same, with one text in place of another. */
    public static PipelineSpec altered(String text, String replacement, String... lines) {
        String more = String.join("\n", lines);
        String checkpoint =
                more.contains("checkpoint:") ? "" : "checkpoint: {location: 's3a://lake/checkpoints/orders'}\n";
        return Manifests.readOne((LEAST + (checkpoint + more).indent(2)).replace(text, replacement))
                .spec();
    }

    public static StreamingPipeline pipeline(String... lines) {
        var pipeline = new StreamingPipeline();
        pipeline.setMetadata(new ObjectMetaBuilder()
                .withName("orders")
                .withNamespace("shop")
                .withUid("pipeline-uid")
                .withGeneration(1L)
                .withCreationTimestamp("2027-01-01T00:00:00Z")
                .build());
        pipeline.setSpec(spec(lines));
        return pipeline;
    }

    public static ConfigMap control(StreamingPipeline pipeline) {
        ConfigMap control = ConfigMaps.control(new Metadata(pipeline), Ledger.openedWith(FleetDefaults.NONE));
        control.getMetadata().setUid("control-uid");
        return control;
    }
}
