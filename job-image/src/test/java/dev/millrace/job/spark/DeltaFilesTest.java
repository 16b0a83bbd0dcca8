package dev.millrace.job.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.crds.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the direct writer to Delta's own, on rows of every kind. */
class DeltaFilesTest {
    private static final List<String> COLUMNS = List.of(
            "id",
            "element_at(array('', 'a', 'café', '東京', repeat('z', 40), concat(repeat('😀', 40), id)), int(id % 6) + 1) AS text",
            "string(X'61FF') AS broken",
            "encode(string(id), 'UTF-8') AS bytes",
            "tinyint(id % 100 - 50) AS tiny",
            "smallint(id) AS small",
            "int(id * -7) AS whole",
            "id % 3 = 0 AS flag",
            "if(id = 4, double('NaN'), id / 7 - 5) AS real",
            "float(id / 3) AS single",
            "CAST(id / 8 - 9 AS DECIMAL(9,3)) AS narrow",
            "CAST(id * -1e9 / 8 AS DECIMAL(18,3)) AS middle",
            "CAST((id - 50) * 1234567890123456789.5 AS DECIMAL(38,4)) AS wide",
            "date_add(DATE'2027-01-01', int(id * -50)) AS day",
            "date_add(DATE'1500-01-01', int(id)) AS ancient",
            "timestamp_micros((id - 20) * 1000000000000 + 999) AS at",
            "named_struct('n', if(id % 4 = 0, NULL, id), 'inner', if(id % 7 = 0, NULL, named_struct('word', string(id)))) AS nested",
            "slice(array(array(1, NULL), NULL, array(), array(int(id))), 1, int(id % 5)) AS lists",
            "if(id % 3 = 0, map(), map('a', array(named_struct('x', id), NULL), 'b', NULL)) AS pairs");

    private final SparkSession session = Sessions.open("test", Map.of(), Sessions.local(2));
    private final Dataset<Row> rows =
            withNulls(session.range(0, 3000, 1, 1).selectExpr(COLUMNS.toArray(String[]::new)));

    @TempDir
    Path folder;

    @Test
    void rowsAndStatisticsAreThoseThatDeltaWouldWrite() throws IOException {
        Dataset<Row> ours = appended("ours", rows);
        rows.write().format("delta").save(folder.resolve("deltas").toString());
        assertThat(text(ours)).hasSize(3000).isEqualTo(text(rows));

        JsonNode expected = statistics("deltas", 0);
        for (String bound : List.of("minValues", "maxValues", "nullCount")) {
            expected.withObjectProperty(bound)
                    .remove(
                            bound.equals("nullCount")
                                    ? List.of("lists", "pairs")
                                    : List.of("broken", "ancient", "at", "real", "single", "wide"));
        }
        JsonNode found = statistics("ours", 0);
        assertThat(found.path("numRecords").asInt()).isEqualTo(3000);
        expected.forEachEntry((kind, columns) -> columns.forEachEntry(
                (column, value) -> assertThat(found.path(kind).path(column))
                        .as(kind + " of " + column)
                        .isEqualTo(value)));
        assertThat(found.path("maxValues").has("at")).isTrue();
        // JSON cannot hold text that is not UTF-8, and a bound that was mended could hide its row.
        assertThat(found.path("minValues").has("broken")).isFalse();
        assertThat(found.path("maxValues").has("broken")).isFalse();
    }

    @Test
    void noBoundHidesTheRowThatItCameFrom() {
        Dataset<Row> ours = appended("ours", rows);
        for (String column : List.of("text", "real", "single", "wide", "day", "ancient", "at")) {
            InternalRow ends = Rows.of(rows.selectExpr("min(" + column + ")", "max(" + column + ")"))
                    .map(InternalRow::copy)
                    .first();
            DataType type = rows.schema().apply(column).dataType();
            for (int end = 0; end < 2; end++) {
                var value = ExpressionUtils.column(new Literal(ends.get(end, type), type));
                assertThat(ours.where(ours.col(column).equalTo(value)).isEmpty())
                        .as(column + " " + end)
                        .isFalse();
            }
        }
    }

    @Test
    void largeRowsFillSeveralRowGroups() {
        Dataset<Row> large = withNulls(session.range(0, 90, 1, 1)
                .selectExpr(
                        "id",
                        "array_join(transform(sequence(1, 9000), n -> sha2(string(n * 100 + id), 256)), '') AS noise"));
        assertThat(text(appended("ours", large).selectExpr("id", "md5(noise)")))
                .isEqualTo(text(large.selectExpr("id", "md5(noise)")));
    }

    private Dataset<Row> appended(String name, Dataset<Row> batch) {
        String table = folder.resolve(name).toString();
        DeltaFiles.begin(session, table, batch.schema().asNullable(), Map.of(), "test", 0, DeltaFiles.Content.ROWS)
                .orElseThrow()
                .append(Rows.of(batch));
        return session.read().format("delta").load(table);
    }

    private JsonNode statistics(String table, int version) throws IOException {
        String added = Files.readAllLines(folder.resolve(table, "_delta_log", "%020d.json".formatted(version))).stream()
                .filter(line -> line.startsWith("{\"add\""))
                .findFirst()
                .orElseThrow();
        return Json.read(Json.read(added, JsonNode.class).at("/add/stats").asText(), JsonNode.class);
    }

    private static Dataset<Row> withNulls(Dataset<Row> all) {
        return all.selectExpr(Stream.of(all.columns())
                .map(column -> "if(id %% 11 = 10, NULL, `%1$s`) AS `%1$s`".formatted(column))
                .toArray(String[]::new));
    }

    private static List<String> text(Dataset<Row> frame) {
        return frame.toJSON().collectAsList().stream().sorted().toList();
    }
}
