package dev.millrace.job.sink.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.crds.status.RecordCounts;
import dev.millrace.crds.status.SinkCounts;
import dev.millrace.job.Rig;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergeTest {
    @TempDir
    Path folder;

    @Test
    void keepsTheLastTheLatestOrTheFirstRowOfAKeyAndAReplayChangesNothing() throws IOException {
        var rig = new Rig(folder, 2);
        String spec = """
                parse: {json: {schema: "`the id` STRING, source INT, at INT"}}
                sinks:
                  - {name: last, delta: {path: $folder/last, mergeOn: [THE ID]}}
                  - {name: latest, delta: {path: $folder/latest, mergeOn: [the id], latestBy: at}}
                  - {name: first, delta: {path: $folder/first, mergeOn: [the id], keep: first}}
                """;
        // Dealt to the two partitions in turn, so that 2 arrives after 3.
        rig.send(
                row("a", 1, 5),
                row("a", 2, 4),
                row("a", 3, 5),
                row("b", 4, 9),
                row("c", 5, null),
                row("d", 6, 1),
                "{\"source\":7}",
                "[" + row("e", 8, 1) + "," + row("e", 9, null) + "]");
        rig.once(spec);
        rig.send(
                row("b", 10, 8),
                row("c", 11, null),
                row("d", 12, 1),
                row("e", 13, null),
                row("f", 14, 1),
                row("f", 15, 0));

        RecordCounts counts = rig.once(spec);

        assertThat(rig.rows("last", "`the id`", "source"))
                .containsExactly("a|2", "b|10", "c|11", "d|12", "e|13", "f|15");
        assertThat(rig.rows("latest", "`the id`", "source"))
                .containsExactly("a|3", "b|4", "c|11", "d|12", "e|8", "f|14");
        assertThat(rig.rows("first", "`the id`", "source")).containsExactly("a|1", "b|4", "c|5", "d|6", "e|8", "f|14");
        assertThat(rig.deadLetters("reason", "sink")).containsExactly("no-key|first", "no-key|last", "no-key|latest");
        assertThat(counts.sinks().get("last")).isEqualTo(new SinkCounts(14, 0, 1));
        assertThat(SparkSession.active().conf().getAll().keys().mkString(" ")).doesNotContain("write.txn");

        Files.delete(folder.resolve("checkpoint/commits/1"));
        assertThat(rig.once(spec)).isEqualTo(counts);
        assertThat(history("last", "operation")).containsExactly("MERGE", "WRITE");
    }

    @Test
    void readsOnlyTheFilesThatCanHoldTheBatchesKeysAndFollowsARowToAnotherPartition() {
        var rig = new Rig(folder, 1);
        String spec = """
                parse: {json: {schema: "id INT, shop STRING, day STRING"}}
                sinks: [{name: lake, delta: {path: $folder/lake, mergeOn: [id, shop], partitionBy: [shop, day]}}]
                """;
        rig.send(sale(1, "a", "mon"), sale(1, "b", "mon"), sale(1, "c", "mon"), sale(9, "a", "tue"));
        rig.once(spec);
        rig.send(sale(1, "a", "wed"), sale(2, "c", "wed"));

        rig.once(spec);

        assertThat(rig.rows("lake", "id", "shop", "day"))
                .containsExactly("1|a|wed", "1|b|mon", "1|c|mon", "2|c|wed", "9|a|tue");
        assertThat(history("lake", "operationMetrics.numTargetFilesRemoved").getFirst())
                .isEqualTo("1");

        // A merge that opened either of the files that are out of its range would now fail.
        rig.table("lake")
                .where("shop = 'b' OR id = 9")
                .selectExpr("_metadata.file_path")
                .collectAsList()
                .forEach(file -> assertThat(new File(URI.create(file.getString(0))).delete())
                        .isTrue());
        rig.send(sale(1, "a", "thu"), sale(2, "c", "thu"));
        rig.once(spec);

        assertThat(rig.table("lake").where("day = 'thu'").collectAsList()).hasSize(2);
    }

    @Test
    void aWindowsUpdatesReplaceItsRow() {
        var rig = new Rig(folder, 1);
        String event = "{\"ts\":\"2020-01-01T12:10:00Z\"}";
        rig.send(event, event, event);

        rig.once("""
                parse: {json: {schema: ts TIMESTAMP}}
                trigger: 1ms
                sizing: {maxOffsetsPerTrigger: 2}
                eventTime: {column: ts}
                aggregate: {window: {size: 1h}, measures: [{name: events, expr: count(*)}], emit: updates}
                sinks: [{name: lake, delta: {path: $folder/lake, mergeOn: [window_start]}}]
                """);

        assertThat(rig.rows("lake", "hour(window_start)", "events")).containsExactly("12|3");
    }

    @Test
    void smallFilesAreCompacted() {
        var rig = new Rig(folder, 1);
        rig.send("{\"id\":1}", "{\"id\":2}", "{\"id\":3}");

        rig.once("""
                parse: {json: {schema: id INT}}
                trigger: 1ms
                sizing: {maxOffsetsPerTrigger: 1}
                sparkConf: {spark.databricks.delta.autoCompact.minNumFiles: 3}
                sinks:
                  - {name: appended, delta: {path: $folder/appended}}
                  - {name: merged, delta: {path: $folder/merged, mergeOn: [id]}}
                """);

        for (String table : List.of("appended", "merged")) {
            assertThat(rig.rows(table, "id")).containsExactly("1", "2", "3");
            assertThat(rig.table(table).inputFiles()).hasSize(1);
        }
    }

    @Test
    void anAppendThatFillsItsFilesIsNotWrittenTwice() {
        var rig = new Rig(folder, 1);
        rig.send(Collections.nCopies(600, "{}").toArray(String[]::new));

        rig.once("""
                parse: {json: {schema: id INT}}
                enrich: [{name: copy, explode: 'sequence(1, 400)'}]
                sparkConf: {spark.databricks.delta.autoCompact.minNumFiles: 2}
                sinks: [{name: out, delta: {path: $folder/out}}]
                """);

        assertThat(rig.table("out").inputFiles()).hasSize(2);
        // No compaction follows the rows.
        assertThat(history("out", "operation")).containsExactly("STREAMING UPDATE");
    }

    @Test
    void aUsersParquetSettingsAreHonoured() {
        var rig = new Rig(folder, 1);
        rig.send("{\"id\":1}");

        rig.once("""
                parse: {json: {schema: id INT}}
                sparkConf: {spark.sql.parquet.compression.codec: zstd}
                sinks:
                - {name: appended, delta: {path: $folder/appended}}
                - {name: merged, delta: {path: $folder/merged, mergeOn: [id]}}
                """);

        for (String table : List.of("appended", "merged")) {
            assertThat(rig.table(table).inputFiles()).singleElement().asString().endsWith(".zstd.parquet");
        }
    }

    /** The newest commit first. */
    private List<String> history(String table, String expression) {
        return io.delta.tables.DeltaTable.forPath(folder.resolve(table).toString())
                .history()
                .selectExpr(expression)
                .collectAsList()
                .stream()
                .map(row -> row.getString(0))
                .toList();
    }

    private static String row(String id, int source, Integer at) {
        return "{\"the id\":\"%s\",\"source\":%d,\"at\":%s}".formatted(id, source, at);
    }

    private static String sale(int id, String shop, String day) {
        return "{\"id\":%d,\"shop\":\"%s\",\"day\":\"%s\"}".formatted(id, shop, day);
    }
}
