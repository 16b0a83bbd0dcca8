package dev.millrace.operator;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.crds.StreamingPipeline;
import io.fabric8.kubernetes.api.model.KubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.quarkus.kubernetes.client.KubernetesClientObjectMapper;
import io.quarkus.kubernetes.client.KubernetesResources;
import jakarta.inject.Singleton;

/** The API client's JSON, without two costs that grow with the fleet. */
@Singleton
final class ApiJson extends KubernetesSerialization {

    /** They are half of each object, and the operator reads none. An update that has none leaves the stored ones in place. */
    @JsonIgnoreProperties("managedFields")
    private interface WithoutManagedFields {}

    @SuppressWarnings("rawtypes") // Quarkus offers them as that type.
    ApiJson(@KubernetesClientObjectMapper ObjectMapper mapper, @KubernetesResources Class[] kinds) {
        super(mapper.addMixIn(ObjectMeta.class, WithoutManagedFields.class), false);
        for (Class<?> kind : kinds) {
            registerKubernetesResource(kind.asSubclass(KubernetesResource.class));
        }
    }

    /** The SDK copies a pipeline for each look. Its spec and status are never changed in place, so the copy shares them. */
    @Override
    @SuppressWarnings("unchecked")
    public <T> T clone(T resource) {
        if (!(resource instanceof StreamingPipeline pipeline)) {
            return super.clone(resource);
        }
        var copy = new StreamingPipeline();
        copy.setMetadata(pipeline.getMetadata().edit().build());
        copy.setSpec(pipeline.getSpec());
        copy.setStatus(pipeline.getStatus());
        return (T) copy;
    }
}
