package dev.millrace.e2e;

import static dev.millrace.e2e.Stage.CLUSTER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testbed.Checkout;
import dev.millrace.testbed.CommandResult;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What can be checked of the chart and of the way onto kind without running them. */
class ChartIT {
    private static final String CHART = Checkout.file("operator/chart").toString();

    @Test
    void thePlainManifestIsWhatTheChartGives() {
        assertThat(Checkout.text("operator/deploy/millrace.yaml"))
                .withFailMessage("It is stale. Run: operator/deploy/generate > operator/deploy/millrace.yaml")
                .isEqualTo(run(Checkout.file("operator/deploy/generate").toString())
                        .orThrow());
        assertThat(Checkout.text("operator/chart/Chart.yaml")).contains("appVersion: " + Archive.VERSION + "\n");
    }

    @Test
    void theApiServerTakesEveryOption() {
        String all = template(
                        "namespaces={default},installCrd=false,networkPolicies.enabled=true,prometheus.enabled=true,prometheus.labels.release=main,"
                                + "nodeSelector.pool=system,tolerations[0].operator=Exists,imagePullSecrets[0].name=registry,priorityClassName=high,logFormat=json")
                .orThrow();
        Map<Boolean, String> byBeingForPrometheus = Stream.of(all.split("(?m)^---$", -1))
                .collect(Collectors.partitioningBy(
                        document -> document.contains("monitoring.coreos.com"), Collectors.joining("---")));

        assertThat(CLUSTER.controlPlane()
                        .kubectlWithInput(byBeingForPrometheus.get(false), "apply", "--dry-run=server", "--filename=-")
                        .orThrow())
                .contains(
                        "networkpolicy.networking.k8s.io/trial-pipelines",
                        "role.rbac.authorization.k8s.io/trial-operator")
                .doesNotContain("clusterrolebinding");
        assertThat(byBeingForPrometheus.get(true))
                .contains(
                        "honorLabels: true",
                        Checkout.text("operator/chart/files/alerts.yaml")
                                .lines()
                                .filter(line -> line.contains("summary: \""))
                                .findFirst()
                                .orElseThrow());
    }

    @Test
    void aSlipInTheValuesIsRefusedAndSoIsAPassword() {
        CommandResult refused = template("replica=1,defaults.sparkConf.spark\\.hadoop\\.fs\\.s3a\\.secret\\.key=x");
        assertThat(refused.exitCode()).isOne();
        assertThat(refused.err()).contains("replica", "fs.s3a.secret.key");
    }

    @Test
    void aSectionThatIsLeftEmptyIsOffOrIsNamed() {
        assertThat(template("prometheus=null,networkPolicies=null").orThrow())
                .contains("kind: Deployment")
                .doesNotContain("NetworkPolicy", "PodMonitor");
        assertThat(template("jobImage=null").err()).contains("missing property 'jobImage'");
    }

    @Test
    void deletingThePlainManifestCannotDeleteThePipelines() {
        assertThat(CLUSTER.controlPlane()
                        .kubectl(
                                "delete",
                                "--dry-run=server",
                                "--filename=" + Checkout.file("operator/deploy/millrace.yaml"))
                        .err())
                .contains("it would delete every pipeline");
    }

    @Test
    void whatGoesOntoKindIsWellFormed() {
        assertThat(CLUSTER.controlPlane()
                        .kubectl("apply", "--dry-run=server", "--filename=" + Checkout.file("e2e/kind/kafka.yaml"))
                        .orThrow())
                .contains("service/kafka", "deployment.apps/kafka");
        assertThat(run(
                                "actionlint",
                                Checkout.file(".github/workflows/kind.yaml").toString())
                        .orThrow())
                .isEmpty();
    }

    private static CommandResult template(String values) {
        return run("helm", "template", "trial", CHART, "--kube-version=1.34.0", "--set", values);
    }

    private static CommandResult run(String... words) {
        return CommandResult.of(CLUSTER.controlPlane().command(words), "");
    }
}
