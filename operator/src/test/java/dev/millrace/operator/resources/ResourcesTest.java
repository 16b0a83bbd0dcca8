package dev.millrace.operator.resources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.crds.StreamingPipeline;
import dev.millrace.crds.manifest.Manifests;
import dev.millrace.crds.report.DriverContract;
import dev.millrace.operator.Samples;
import dev.millrace.operator.state.Revision;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourcesTest {
    private static final String SETTINGS = """
            pod:
              labels: {team: shop}
              env: [{name: KEY, valueFrom: {secretKeyRef: {name: s3, key: id}}}]
              envFrom: [{configMapRef: {name: proxy}}]
              volumes: [{claim: lake, mountPath: /data}, {claim: lake, mountPath: /again}]
              tolerations: [{key: spot, operator: Exists}]
              imagePullSecrets: [{name: registry}]
              serviceAccountName: mine
            """;

    private final StreamingPipeline pipeline = Samples.pipeline();
    private final Metadata metadata = new Metadata(pipeline);
    private final ConfigMap control = Samples.control(pipeline);

    @Test
    void aRevisionCoversTheSpecAndTheImageButNotSuspend() {
        String id = revision().id();
        assertThat(revision("suspend: true").id()).isEqualTo(id);
        assertThat(revision("restartNonce: 1").id()).isNotEqualTo(id);
        assertThat(Revision.of(Samples.spec(), "millrace/job:2").id()).isNotEqualTo(id);
    }

    @Test
    void podsThatShareAClaimOfOneNodeAreKeptTogetherAndOneOfOnePodIsRefused() {
        Revision withExecutors = revision(SETTINGS, "executors: {count: 1}");
        Pod driver = JobPods.driver(metadata, withExecutors, control);
        var once = new Claims(Map.of("lake", List.of("ReadWriteOnce")));
        Pod placed = once.place(driver);
        assertThat(placed.getSpec().getAffinity().getPodAffinity().getRequiredDuringSchedulingIgnoredDuringExecution())
                .singleElement()
                .satisfies(term -> assertThat(placed.getMetadata().getLabels())
                        .containsAllEntriesOf(term.getLabelSelector().getMatchLabels()));
        assertThat(ConfigMaps.revision(metadata, withExecutors, control, once)
                        .getData()
                        .get(DriverContract.EXECUTOR_TEMPLATE_FILE))
                .contains("podAffinity");
        assertThat(once.refusal(withExecutors)).isEmpty();
        assertThat(new Claims(Map.of("lake", List.of("ReadWriteMany"))).place(driver))
                .isEqualTo(driver);

        var onePod = new Claims(Map.of("lake", List.of("ReadWriteOncePod")));
        assertThat(onePod.refusal(withExecutors).orElseThrow()).contains("executors cannot share it");
        assertThat(onePod.refusal(revision(SETTINGS))).isEmpty();
    }

    @Test
    void aPinnedImageIgnoresTheSharedOne() {
        assertThat(Revision.of(Samples.spec("image: mine"), "millrace/job:2")).isEqualTo(revision("image: mine"));
    }

    @Test
    void aStoredRevisionIsAManifestAndReadsBackTheSame() {
        Revision revision = revision(SETTINGS, "sparkConf: {spark.a: 1, spark.b: true}");
        ConfigMap stored = ConfigMaps.revision(metadata, revision, control, new Claims(Map.of()));

        assertThat(stored.getImmutable()).isTrue();
        assertThat(ConfigMaps.readRevision(metadata, stored)).contains(revision);
        assertThat(Manifests.readOne(stored.getData().get(DriverContract.PIPELINE_FILE))
                        .namespace())
                .isEqualTo("shop");
    }

    @Test
    void anEarlierPipelinesRevisionIsNotRead() {
        ConfigMap stored = ConfigMaps.revision(metadata, revision(), control, new Claims(Map.of()));
        pipeline.getMetadata().setUid("another-uid");
        assertThat(ConfigMaps.readRevision(metadata, stored)).isEmpty();
    }

    @Test
    void aDriverWithoutExecutorsMayOnlyReadItsControlConfigMap() {
        assertThat(role(revision()).getRules()).singleElement().satisfies(rule -> {
            assertThat(rule.getResources()).containsExactly("configmaps");
            assertThat(rule.getResourceNames()).containsExactly("orders-millrace");
            assertThat(rule.getVerbs()).containsExactly("get", "list", "watch");
        });
    }

    @Test
    void theOperatorHoldsEveryRightThatItGrants() throws IOException {
        List<HasMetadata> deployed =
                new KubernetesSerialization().unmarshal(Files.readString(Path.of("deploy/millrace.yaml")));
        ClusterRole held = (ClusterRole) deployed.stream()
                .filter(ClusterRole.class::isInstance)
                .findFirst()
                .orElseThrow();

        assertThat(role(revision("executors: {count: 1}")).getRules())
                .hasSize(3)
                .allSatisfy(granted -> assertThat(held.getRules())
                        .anyMatch(rule -> rule.getResources().containsAll(granted.getResources())
                                && rule.getVerbs().containsAll(granted.getVerbs())));
    }

    @Test
    void aUsersServiceAccountIsBoundAndNotCreated() {
        List<HasMetadata> rights = Rights.of(metadata, revision(SETTINGS), control);
        assertThat(rights).extracting(HasMetadata::getKind).containsExactly("Role", "RoleBinding");
        assertThat(((RoleBinding) rights.getLast()).getSubjects().getFirst().getName())
                .isEqualTo("mine");
    }

    @Test
    void bothKindsOfPodAreRestrictedAndHaveTheUsersSettings() {
        Revision revision = revision(SETTINGS);
        assertThat(List.of(JobPods.driver(metadata, revision, control), JobPods.executor(metadata, revision)))
                .allSatisfy(pod -> {
                    PodSpec spec = pod.getSpec();
                    Container container = spec.getContainers().getFirst();
                    assertThat(spec.getSecurityContext().getRunAsNonRoot()).isTrue();
                    assertThat(spec.getSecurityContext().getSeccompProfile().getType())
                            .isEqualTo("RuntimeDefault");
                    assertThat(container.getSecurityContext().getReadOnlyRootFilesystem())
                            .isTrue();
                    assertThat(container.getSecurityContext().getAllowPrivilegeEscalation())
                            .isFalse();
                    assertThat(container.getSecurityContext().getCapabilities().getDrop())
                            .containsExactly("ALL");

                    assertThat(pod.getMetadata().getLabels()).containsEntry("team", "shop");
                    assertThat(container
                                    .getEnv()
                                    .getFirst()
                                    .getValueFrom()
                                    .getSecretKeyRef()
                                    .getKey())
                            .isEqualTo("id");
                    assertThat(container
                                    .getEnvFrom()
                                    .getFirst()
                                    .getConfigMapRef()
                                    .getName())
                            .isEqualTo("proxy");
                    assertThat(spec.getTolerations().getFirst().getKey()).isEqualTo("spot");
                    assertThat(spec.getImagePullSecrets().getFirst().getName()).isEqualTo("registry");
                    assertThat(container.getVolumeMounts())
                            .extracting(VolumeMount::getMountPath)
                            .contains("/tmp", "/data", "/again", "/etc/millrace/secrets/kafka.login");
                    assertThat(spec.getVolumes())
                            .filteredOn(volume -> volume.getPersistentVolumeClaim() != null)
                            .hasSize(1);
                });
    }

    @Test
    void aDriverSeesEverySecretThatTheSpecNamesAndNoKeyThatItLacked() {
        PodSpec pod = JobPods.driver(metadata, revision("""
                pod:
                  env:
                    - {name: A, valueFrom: {secretKeyRef: {name: keyed, key: id}}}
                    - {name: B, valueFrom: {secretKeyRef: {name: kafka.login, key: id}}}
                  envFrom: [{secretRef: {name: whole}}]
                  volumes: [{secret: files, mountPath: /files}]
                  imagePullSecrets: [{name: registry}]
                """), control).getSpec();

        assertThat(pod.getContainers().getFirst().getVolumeMounts())
                .map(VolumeMount::getMountPath)
                .filteredOn(path -> path.startsWith(DriverContract.SECRETS_FOLDER))
                .map(path -> path.substring(DriverContract.SECRETS_FOLDER.length()))
                .containsExactlyInAnyOrder("/kafka.login", "/keyed", "/whole", "/files");
        assertThat(pod.getVolumes().stream().flatMap(volume -> Stream.ofNullable(volume.getSecret())))
                .map(secret -> secret.getSecretName()
                        + secret.getItems().stream().map(item -> item.getKey()).toList())
                .containsExactlyInAnyOrder("kafka.login[]", "keyed[id]", "whole[]", "files[]");
    }

    @Test
    void anExecutorHasNoTokenAndNoOwnerButItsDriver() {
        Pod template = JobPods.executor(metadata, revision());
        assertThat(template.getSpec().getAutomountServiceAccountToken()).isFalse();
        assertThat(template.getMetadata().getOwnerReferences()).isEmpty();
    }

    @Test
    void aDriverThatDoesTheWorkGetsTheExecutorsCoresAndMemory() {
        Container container = JobPods.driver(metadata, revision("executors: {cores: 4, memory: 8Gi}"), control)
                .getSpec()
                .getContainers()
                .getFirst();
        assertThat(container.getResources().getRequests())
                .isEqualTo(Map.of("cpu", new Quantity("4"), "memory", new Quantity("8Gi")));
        assertThat(container.getEnv()).contains(new EnvVar(DriverContract.HEAP_VARIABLE, "6400m", null));
    }

    @ParameterizedTest
    @CsvSource({"500ms, 120", "5m, 960", "7d, 3600"})
    void theGracePeriodFitsABatch(String trigger, long seconds) {
        Pod driver = JobPods.driver(metadata, revision("trigger: " + trigger), control);
        assertThat(driver.getSpec().getTerminationGracePeriodSeconds()).isEqualTo(seconds);
    }

    @Test
    void whatADrainNeedsHasAnOwnerThatACascadeDoesNotReach() {
        var needed = new ArrayList<>(Rights.of(metadata, revision(), control));
        needed.add(JobPods.driver(metadata, revision(), control));
        needed.add(ConfigMaps.revision(metadata, revision(), control, new Claims(Map.of())));

        assertThat(control.getMetadata().getOwnerReferences()).isEmpty();
        assertThat(needed)
                .allSatisfy(object -> assertThat(object.getMetadata().getOwnerReferences())
                        .extracting(OwnerReference::getUid)
                        .containsExactly("pipeline-uid", "control-uid"));
    }

    private static Revision revision(String... lines) {
        return Revision.of(Samples.spec(lines), Samples.IMAGE);
    }

    private Role role(Revision revision) {
        return (Role) Rights.of(metadata, revision, control).get(1);
    }
}
