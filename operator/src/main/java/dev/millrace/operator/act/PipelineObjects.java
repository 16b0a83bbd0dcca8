package dev.millrace.operator.act;

import dev.millrace.operator.resources.Claims;
import dev.millrace.operator.resources.ConfigMaps;
import dev.millrace.operator.resources.JobPods;
import dev.millrace.operator.resources.Metadata;
import dev.millrace.operator.resources.Rights;
import dev.millrace.operator.resources.SparkKey;
import dev.millrace.operator.state.Ledger;
import dev.millrace.operator.state.Ownership;
import dev.millrace.operator.state.Revision;
import dev.millrace.operator.state.StopReason;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Creates and deletes a pipeline's objects, and touches none that are somebody else's. */
record PipelineObjects(KubernetesClient client, Metadata metadata) {
    /** Bad request, forbidden, too large and invalid: what admission, quotas and validation answer. */
    private static final Set<Integer> REFUSALS = Set.of(400, 403, 413, 422);

    private static final SecureRandom RANDOM = new SecureRandom();

    ConfigMap createControl(Ledger ledger) {
        return client.resource(ConfigMaps.control(metadata, ledger)).create();
    }

    Pod createDriver(Revision revision, ConfigMap control) throws RefusedException {
        try {
            Claims claims = claimsOf(revision);
            Optional<String> unshared = claims.refusal(revision);
            if (unshared.isPresent()) {
                throw new RefusedException(StopReason.REFUSED, unshared.get());
            }
            ensure(ConfigMaps.revision(metadata, revision, control, claims));
            if (revision.spec().firstExecutors() > 0) {
                ensureSparkKey(control);
            }
            for (HasMetadata right : Rights.of(metadata, revision, control)) {
                ensure(right);
            }
            return client.resource(claims.place(JobPods.driver(metadata, revision, control)))
                    .create();
        } catch (KubernetesClientException e) {
            if (!REFUSALS.contains(e.getCode())) {
                throw e;
            }
            String cause = ApiErrors.describe(e);
            String refusal = "The API server refused the driver (%s).".formatted(cause);
            // Stopping another driver frees only what pods use.
            throw cause.startsWith("pods ") && cause.contains("exceeded quota")
                    ? new RefusedException(StopReason.QUOTA_EXCEEDED, refusal)
                    : new RefusedException(StopReason.REFUSED, refusal + " Change spec.pod, or the namespace's rules.");
        }
    }

    /** The ConfigMap goes last, because it is what shows that there is something left to prune. */
    void deleteRevision(String revision) {
        for (Class<? extends HasMetadata> kind : List.of(RoleBinding.class, Role.class, ConfigMap.class)) {
            HasMetadata object = client.resources(kind)
                    .inNamespace(metadata.pipeline().getMetadata().getNamespace())
                    .withName(metadata.revisionName(revision))
                    .get();
            if (Ownership.of(object, metadata.pipeline()) == Ownership.OURS) {
                delete(object);
            }
        }
    }

    /** In the background, so that a driver's executors outlast it. */
    void delete(HasMetadata object) {
        client.resource(object)
                .withPropagationPolicy(DeletionPropagation.BACKGROUND)
                .delete();
    }

    private Claims claimsOf(Revision revision) {
        var modes = new TreeMap<String, List<String>>();
        revision.spec().pod().volumes().stream()
                .flatMap(mount -> Stream.ofNullable(mount.claim()))
                .distinct()
                .forEach(name -> {
                    var claim = client.persistentVolumeClaims()
                            .inNamespace(metadata.pipeline().getMetadata().getNamespace())
                            .withName(name)
                            .get();
                    modes.put(name, claim == null ? List.of() : claim.getSpec().getAccessModes());
                });
        return new Claims(modes);
    }

    /** The operator may create Secrets, and can read none. */
    private void ensureSparkKey(ConfigMap control) {
        var key = new byte[32];
        RANDOM.nextBytes(key);
        try {
            client.resource(SparkKey.secret(metadata, control, key)).create();
        } catch (KubernetesClientException e) {
            // A full quota hides that it exists. If it does not, the driver says that it cannot mount it.
            if (!ApiErrors.isConflict(e) && !ApiErrors.describe(e).contains("exceeded quota")) {
                throw e;
            }
        }
    }

    private void ensure(HasMetadata wanted) throws RefusedException {
        KubernetesClientException refusal;
        try {
            client.resource(wanted).create();
            return;
        } catch (KubernetesClientException e) {
            // A full quota is refused before the name is looked at, so it may hide a conflict.
            refusal = e;
        }
        HasMetadata existing = client.resource(wanted).get();
        switch (Ownership.of(existing, metadata.pipeline())) {
            case OURS -> {}
            case MISSING -> throw refusal;
            case LEFTOVER -> {
                delete(existing);
                client.resource(wanted).create();
            }
            case FOREIGN ->
                throw new RefusedException(
                        StopReason.REFUSED,
                        Ownership.nameTaken(
                                wanted.getKind(), wanted.getMetadata().getName()));
        }
    }
}
