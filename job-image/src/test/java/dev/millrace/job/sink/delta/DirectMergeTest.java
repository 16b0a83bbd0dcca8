package dev.millrace.job.sink.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.job.Rig;
import dev.millrace.job.spark.Column;
import dev.millrace.job.spark.Rows;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the merge of plain tables to Delta's MERGE, which a change feed on the table brings back. */
class DirectMergeTest {
    private static final List<String> KINDS = List.of(
            "mergeOn: [id, real]",
            "mergeOn: [place], latestBy: [at, id]",
            "mergeOn: [id], keep: first",
            "mergeOn: [real], deleteWhen: 'at = 2'",
            "mergeOn: [id], latestBy: [at, id], deleteWhen: 'n % 3 = 0'");
    private static final String[] COLUMNS = {"id", "string(real)", "to_json(place)", "at", "to_json(tags)", "n"};

    @TempDir
    Path folder;

    @Test
    void randomBatchesLeaveTheRowsThatMergeLeaves() {
        var rig = new Rig(folder, 3);
        var random = new Random(11);
        rig.send(IntStream.range(0, 600).mapToObj(number -> row(number, random)).toArray(String[]::new));
        var spec = new StringBuilder("""
                parse: {json: {schema: "id INT, real DOUBLE, place STRUCT<x STRING, y DECIMAL(30,2)>, at INT, tags MAP<STRING, ARRAY<INT>>, n INT"}}
                trigger: 1ms
                sizing: {maxOffsetsPerTrigger: 200}
                sinks:
                """);
        for (int kind = 0; kind < KINDS.size(); kind++) {
            spec.append("""
                    - {name: ours%1$d, delta: {path: $folder/ours%1$d, %2$s}}
                    - {name: deltas%1$d, delta: {path: $folder/deltas%1$d, %2$s, tableProperties: {delta.enableChangeDataFeed: true}}}
                    """.formatted(kind, KINDS.get(kind)));
        }

        rig.once(spec.toString());

        for (int kind = 0; kind < KINDS.size(); kind++) {
            assertThat(rig.rows("ours" + kind, COLUMNS))
                    .as(KINDS.get(kind))
                    .hasSizeGreaterThan(5)
                    .isEqualTo(rig.rows("deltas" + kind, COLUMNS));
        }
        assertThat(operations("ours0")).containsOnly("STREAMING UPDATE");
        assertThat(operations("deltas0")).contains("MERGE");
    }

    @Test
    void aLargeTableIsReadOnlyWhereItsStatisticsAllowTheKeysAndItsOlderFilesMayLackAColumn() {
        var rig = new Rig(folder, 1);
        // As in a large table, Delta's summary then does not list the files.
        String spec = """
                parse: {json: {schema: "%s"}}
                trigger: 1ms
                sizing: {maxOffsetsPerTrigger: 2}
                sparkConf: {spark.databricks.delta.allFilesInCrc.enabled: false}
                sinks: [{name: lake, delta: {path: '$folder/a lake 100%%', mergeOn: [id]}}]
                """;
        rig.send("{\"id\":1}", "{\"id\":2}", "{\"id\":8}", "{\"id\":9}");
        rig.once(spec.formatted("id INT"));
        String outOfRange = rig.table("a lake 100%")
                .where("id = 9")
                .selectExpr("_metadata.file_path")
                .head()
                .getString(0);
        assertThat(new File(URI.create(outOfRange)).delete()).isTrue();

        rig.send("{\"id\":2,\"note\":\"b\"}", "{\"id\":3,\"note\":\"c\"}");
        rig.once(spec.formatted("id INT, note STRING"));

        assertThat(rig.table("a lake 100%").where("id < 8").collectAsList())
                .map(row -> row.mkString("|"))
                .containsExactlyInAnyOrder("1|null", "2|b", "3|c");
    }

    @Test
    void stagedRowsThatComeAgainInAnotherOrderAreNotWritten() {
        var entries = new Entries(List.of(), List.of(new Column("id", DataTypes.IntegerType, 0)));
        var second = new Picked();
        second.add(1, entries.maker().of(holding(20), 0, 1));

        assertThat(second.takenFrom(List.of(holding(10), holding(20)).iterator(), 0, entries.maker(), "sink"))
                .toIterable()
                .map(row -> row.getInt(0))
                .containsExactly(20);
        assertThatThrownBy(() -> second.takenFrom(
                                List.of(holding(20), holding(10)).iterator(), 0, entries.maker(), "sink")
                        .forEachRemaining(_ -> {}))
                .hasMessageContaining("is tried again");
    }

    private static InternalRow holding(int id) {
        InternalRow row = Rows.mutable(List.of(DataTypes.IntegerType));
        row.setInt(0, id);
        return row;
    }

    private List<String> operations(String table) {
        return io.delta.tables.DeltaTable.forPath(folder.resolve(table).toString())
                .history()
                .select("operation")
                .as(Encoders.STRING())
                .collectAsList();
    }

    private static String row(int number, Random random) {
        return "{\"id\":%d,\"real\":%s,\"place\":{\"x\":%s,\"y\":%d},\"at\":%s,\"tags\":{\"t\":[%d,null]},\"n\":%d}"
                .formatted(
                        random.nextInt(60),
                        random.nextInt(4) == 0
                                ? List.of("0.0", "-0.0", "\"NaN\"").get(random.nextInt(3))
                                : random.nextInt(40) + ".5",
                        random.nextBoolean() ? "null" : "\"東京\"",
                        random.nextInt(50),
                        random.nextInt(4) == 0 ? "null" : random.nextInt(4),
                        number,
                        number);
    }
}
