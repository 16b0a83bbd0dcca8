package dev.millrace.job.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.millrace.job.Rig;
import dev.millrace.testbed.S3Server;
import io.delta.storage.HDFSLogStore;
import io.delta.storage.S3LogStore;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeltaLogsTest {
    @TempDir
    Path folder;

    @Test
    void aVolumesLogIsListedAsDeltaListsIt() throws IOException {
        Path log = Files.createDirectories(folder.resolve("a lake 100%/_delta_log"));
        for (String name :
                List.of("2.json", "1.json", "3.checkpoint.parquet", "3.json", "_last_checkpoint", ".4.json.tmp")) {
            Files.writeString(log.resolve(name), name);
        }
        var settings = new Configuration();
        var first = new org.apache.hadoop.fs.Path("file:" + log + "/2.");

        assertThat(described(new LocalDeltaLog(settings).listFrom(first, settings)))
                .hasSize(4)
                .isEqualTo(described(new HDFSLogStore(settings).listFrom(first, settings)));
        assertThatExceptionOfType(FileNotFoundException.class)
                .isThrownBy(() -> new LocalDeltaLog(settings).listFrom(first.suffix("/none"), settings));
    }

    @Test
    void aTableOnS3TakesMergesPastACheckpointOfItsLog() throws IOException {
        var rig = new Rig(folder, 1);
        Configuration settings = Sessions.open("test", Map.of(), Sessions.local(2))
                .sparkContext()
                .hadoopConfiguration();
        try (var s3 = S3Server.start(folder.resolve("s3"))) {
            var own = new Configuration(settings);
            s3.sparkConf().forEach((key, value) -> own.set(key.replace("spark.hadoop.", ""), value));
            own.set("fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
            own.set("fs.s3a.access.key", S3Server.ACCESS_KEY);
            own.set("fs.s3a.secret.key", S3Server.SECRET_KEY);
            // The tests share one Spark context, so the bucket gets its settings through Hadoop's cache of file
            // systems.
            FileSystem.closeAll();
            try (var _ = FileSystem.get(URI.create("s3a://lake/"), own)) {
                rig.send(IntStream.range(0, 8)
                        .mapToObj(n -> "{\"id\":%d,\"n\":%d}".formatted(n % 3, n))
                        .toArray(String[]::new));

                rig.once("""
                        parse: {json: {schema: "id INT, n INT"}}
                        trigger: 1ms
                        sizing: {maxOffsetsPerTrigger: 2}
                        sinks: [{name: lake, delta: {path: "s3a://lake/table", mergeOn: [id], tableProperties: {delta.checkpointInterval: 2}}}]
                        """);

                assertThat(SparkSession.active()
                                .read()
                                .format("delta")
                                .load("s3a://lake/table")
                                .collectAsList())
                        .map(row -> row.mkString("|"))
                        .containsExactlyInAnyOrder("0|6", "1|7", "2|5");
                var first = new org.apache.hadoop.fs.Path("s3a://lake/table/_delta_log/%020d.json".formatted(2));
                assertThat(described(new S3DeltaLog(own).listFrom(first, own)))
                        .hasSizeGreaterThan(2)
                        .isEqualTo(described(new S3LogStore(own).listFrom(first, own)));
                assertThat(new S3DeltaLog(own).listFrom(new org.apache.hadoop.fs.Path("s3a://lake/table/0"), own))
                        .toIterable()
                        .as("what VACUUM goes through")
                        .anyMatch(FileStatus::isDirectory);
            }
        }
    }

    private static List<String> described(Iterator<FileStatus> files) {
        return IteratorUtils.toList(files).stream()
                .filter(FileStatus::isFile)
                .map(file -> file.getPath() + " " + file.getLen() + " " + file.getModificationTime())
                .toList();
    }
}
