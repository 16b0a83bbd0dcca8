package dev.millrace.job.spark;

import static java.util.stream.Collectors.toMap;

import dev.millrace.crds.sizing.BatchSizing;
import dev.millrace.crds.spec.PipelineSpec;
import dev.millrace.crds.spec.Settings;
import dev.millrace.crds.validation.InvalidSpecException;
import dev.millrace.job.trouble.Troubles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.cluster.k8s.KubernetesExecutorBackend;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.SignalUtils;

/** Starts Spark the way that Millrace needs it. */
public final class Sessions {
    /** Defaults, which {@code spec.sparkConf} may override unless Millrace owns the key. */
    private static final Map<String, String> SETTINGS = Map.ofEntries(
            Map.entry("spark.ui.enabled", "false"),
            // With no executors, Spark makes up a key that never leaves this JVM.
            Map.entry("spark.authenticate", "true"),
            // Spark keeps the history of its UI even when the UI is off.
            Map.entry("spark.ui.retainedJobs", "20"),
            Map.entry("spark.ui.retainedStages", "20"),
            Map.entry("spark.sql.ui.retainedExecutions", "20"),
            Map.entry("spark.sql.ui.explainMode", "simple"),
            Map.entry("spark.sql.maxPlanStringLength", "1024"),
            Map.entry("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension"),
            Map.entry("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog"),
            // Each batch adds files. Those that have reached 16 MiB are left alone, which bounds a compaction's work.
            Map.entry("spark.databricks.delta.autoCompact.enabled", "true"),
            Map.entry("spark.databricks.delta.autoCompact.minNumFiles", "24"),
            Map.entry("spark.databricks.delta.autoCompact.minFileSize", Integer.toString(16 << 20)),
            // Otherwise nullif and between need a projection of their own.
            Map.entry("spark.sql.alwaysInlineCommonExpr", "true"),
            Map.entry("spark.sql.artifact.isolation.enabled", "false"),
            // Picking the latest row of each key would otherwise sort a batch twice: before its shuffle, and after.
            Map.entry("spark.sql.optimizer.windowGroupLimitThreshold", "-1"),
            Map.entry("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS"),
            // Spark's default is to fail the batch on a date before 1582, which any record may hold.
            Map.entry("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED"),
            Map.entry("spark.sql.parquet.int96RebaseModeInWrite", "CORRECTED"),
            // So that compacting the dead letters rewrites only their small files.
            Map.entry("spark.databricks.delta.optimize.minFileSize", Integer.toString(16 << 20)),
            Map.entry("spark.hadoop." + CheckpointFiles.SETTING, CheckpointFiles.class.getName()),
            // Millrace tries again itself, and says why. Hadoop would do so for minutes, in silence.
            Map.entry("spark.hadoop.fs.s3a.retry.limit", "3"),
            Map.entry("spark.hadoop.fs.s3.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem"),
            // Hadoop's own chain lacks the web identity of a service account.
            Map.entry(
                    "spark.hadoop.fs.s3a.aws.credentials.provider",
                    "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider,org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider,software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider"),
            // Hadoop's default reads ahead for large scans, with threads and buffers that small files do not repay.
            Map.entry("spark.hadoop.fs.s3a.input.stream.type", "classic"),
            Map.entry("spark.hadoop.fs.file.impl", LocalFiles.class.getName()),
            Map.entry("spark.hadoop.fs.AbstractFileSystem.file.impl", LocalFiles.Context.class.getName()));

    private static final Map<String, Class<?>> DELTA_LOGS =
            Map.of("file", LocalDeltaLog.class, "s3", S3DeltaLog.class, "s3a", S3DeltaLog.class);

    private Sessions() {}

    /** Spark in this JVM alone, on loopback. */
    public static Map<String, String> local(int cores) {
        return Map.of(
                "spark.master",
                "local[" + cores + "]",
                "spark.driver.host",
                "127.0.0.1",
                "spark.driver.bindAddress",
                "127.0.0.1");
    }

    /** A session of the pipeline's own, in this JVM's one Spark context. */
    public static SparkSession open(String name, PipelineSpec spec, Map<String, String> placement) {
        var own = new HashMap<>(partitionsFor(spec, BatchSizing.of(spec).coalesceWidth()));
        own.put("spark.sql.session.timeZone", spec.timeZone());
        own.put("spark.sql.caseSensitive", spec.caseSensitive().toString());

        own.putAll(Spills.settings(placement));
        own.putAll(Settings.asText(spec.sparkConf()));
        return open(name, own, placement);
    }

    /** Lets shuffles follow a width that has changed. */
    public static void widen(SparkSession session, PipelineSpec spec, int width) {
        partitionsFor(spec, width).forEach(session.conf()::set);
    }

    private static Map<String, String> partitionsFor(PipelineSpec spec, int width) {
        return Stream.of("spark.sql.shuffle.partitions", "spark.databricks.delta.snapshotPartitions")
                .filter(key -> !spec.sparkConf().containsKey(key))
                .collect(toMap(key -> key, _ -> Integer.toString(width)));
    }

    /** A session with these settings, for work that belongs to no pipeline. */
    public static SparkSession open(String name, Map<String, String> own, Map<String, String> placement) {

        SparkSession session;
        try {
            session = SparkSession.getDefaultSession().isDefined()
                    ? SparkSession.getDefaultSession().get().newSession()
                    : start(name, placement, own).newSession();
            own.forEach((key, value) -> {
                if (isOfSession(key)) {
                    session.conf().set(key, value);
                }
            });
        } catch (IllegalArgumentException e) {
            throw new InvalidSpecException("spec.sparkConf", Troubles.firstLine(e));
        }
        SparkSession.setActiveSession(session);
        return session;
    }

    private static SparkSession start(String name, Map<String, String> placement, Map<String, String> own) {
        SparkConf conf = new SparkConf(false).setAppName(name);
        Stream.of(SETTINGS, placement).forEach(settings -> settings.forEach(conf::set));
        // Delta refuses a store for one scheme beside one for all.
        if (own.keySet().stream().noneMatch(key -> key.endsWith("delta.logStore.class"))) {
            DELTA_LOGS.forEach(
                    (scheme, store) -> conf.set("spark.delta.logStore." + scheme + ".impl", store.getName()));
        }
        own.forEach((key, value) -> {
            if (!isOfSession(key)) {
                conf.set(key, value);
            }
        });
        return SparkSession.builder().config(conf).getOrCreate();
    }

    /** One command may open sessions for many manifests, whose settings must not reach each other. */
    private static boolean isOfSession(String key) {
        return SQLConf.get().isModifiable(key) || key.startsWith("spark.databricks.");
    }

    /** Makes the session's settings hold on this thread, and in the tasks that it starts. */
    public static <T> T withSettings(SparkSession session, Supplier<T> work) {
        return session.withActive(() ->
                SQLExecution.withSQLConfPropagated((org.apache.spark.sql.classic.SparkSession) session, work::get));
    }

    /** Takes SIGTERM and Ctrl-C over from the JVM, whose shutdown hooks would stop Spark in mid-batch. */
    public static void onStopSignal(Runnable action) {
        for (String signal : List.of("TERM", "INT")) {
            SignalUtils.register(signal, () -> {
                action.run();
                return true;
            });
        }
    }

    public static void runExecutor(List<String> arguments) {
        // Spark reads the file with the key only under such a master, and an executor needs the key to ask for the real
        // one.
        System.setProperty("spark.master", "k8s://driver");
        KubernetesExecutorBackend.main(arguments.toArray(String[]::new));
    }
}
