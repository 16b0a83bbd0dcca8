package dev.millrace.job.sink.delta;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.struct;

import dev.millrace.crds.Json;
import dev.millrace.crds.report.Trouble;
import dev.millrace.crds.spec.DeltaSink;
import dev.millrace.job.checkpoint.BatchPlan;
import dev.millrace.job.sink.Arrival;
import dev.millrace.job.sink.Chore;
import dev.millrace.job.spark.DeltaBounds;
import dev.millrace.job.spark.DeltaState;
import dev.millrace.job.spark.Folder;
import dev.millrace.job.trouble.Troubles;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * The keys that were deleted lately, each with the rank of its delete, so that an older row does not bring one back.
 * They are in a second table, in a folder of the first that its readers and VACUUM pass over.
 */
final class DeletedKeys {
    private static final String FOLDER = "_millrace/deleted";
    private static final String BATCH = "batch";
    private static final String TIME = "deleted_at";
    private static final Duration FORGET_EVERY = Duration.ofHours(6);

    private final SparkSession session;
    private final String field;
    private final DeltaSink sink;
    private final List<String> keys;
    private final DeltaTable table;

    DeletedKeys(SparkSession session, String field, DeltaSink sink) {
        this.session = session;
        this.field = field + ".deleteWhen";
        this.sink = sink;
        keys = sink.mergeOn().stream().map(ColumnNames::folded).sorted().toList();
        // What was deleted by another key or rank says nothing about these.
        table = table(Json.digest(
                List.of(keys, sink.rankedBy().stream().map(ColumnNames::folded).toList())));
    }

    /** The deletes of earlier batches that may outrank a row of this one. They have the batch's key and rank columns, in its order and by its names. */
    record Earlier(Dataset<Row> rows, List<Integer> keys, List<Integer> ranks) {

        /** Takes out the rows that one of them outranks. */
        BatchRows from(BatchRows settled) {
            Column outranked = keys.stream()
                    .map(key -> of("deleted", key).equalTo(of("settled", key)))
                    .reduce(ranking("deleted").gt(ranking("settled")), Column::and);
            return settled.with(settled.rows().as("settled").join(rows.as("deleted"), outranked, "left_anti"));
        }

        private Column ranking(String side) {
            return struct(ranks.stream().map(rank -> of(side, rank)).toArray(Column[]::new));
        }

        private static Column of(String side, int position) {
            return col(side + "." + Arrival.name(position));
        }
    }

    /** Notes a batch's deletes. It must come before the batch's own commit, after which a replay does nothing. */
    Optional<Earlier> note(BatchRows batch, BatchPlan plan) {
        Map<String, Integer> keyColumns = columns("key", keys, batch);
        Map<String, Integer> rankColumns = columns("rank", sink.rankedBy(), batch);
        String name = plan.lineage() + "/" + plan.batchId();
        Dataset<Row> deletes = batch.rows()
                .where(batch.deletes())
                .select(Stream.of(
                                incoming(keyColumns),
                                incoming(rankColumns),
                                Stream.of(
                                        lit(name).as(BATCH),
                                        lit(Instant.ofEpochMilli(plan.time())).as(TIME)))
                        .flatMap(columns -> columns)
                        .toArray(Column[]::new));

        Optional<DeltaState> before = table.state();
        before.ifPresent(state -> Alteration.apply(field, state, (StructType) Growth.plain(deletes.schema())));
        if (!deletes.isEmpty()) {
            table.add(deletes, before.isEmpty() ? DeltaTable.Layout.PLAIN : null, Map.of());
        }
        if (before.isEmpty() || rankColumns.isEmpty()) {
            return Optional.empty();
        }

        // Unless something is sent again, the least rank of the batch rules out nearly every file.
        Map.Entry<String, Integer> first = rankColumns.entrySet().iterator().next();
        Column inReach = DeltaBounds.notBelow(
                batch.rows(),
                new DeltaBounds.Key(
                        col(Arrival.name(first.getValue())), col(first.getKey()), batch.type(first.getValue()), false));
        // An earlier try at this batch may have been another revision's, with other deletes.
        Dataset<Row> earlier = table.rows().where(inReach.and(col(BATCH).notEqual(name)));
        var byPosition = new TreeMap<Integer, Column>();
        Stream.of(keyColumns, rankColumns)
                .forEach(columns -> columns.forEach((stored, position) ->
                        byPosition.put(position, col(stored).as(Arrival.name(position)))));
        return Optional.of(new Earlier(
                earlier.select(byPosition.values().toArray(Column[]::new)),
                List.copyOf(keyColumns.values()),
                List.copyOf(rankColumns.values())));
    }

    Chore forgetting() {
        return new Chore(FORGET_EVERY, now -> {
            for (String name : tables()) {
                DeltaTable deleted = table(name);
                Instant horizon = now.minus(sink.deleteHorizon());
                if (deleted.state().filter(state -> !state.isNewerThan(horizon)).isPresent()) {
                    deleted.erase(col(TIME).lt(lit(horizon)), now);
                }
            }
        });
    }

    private List<String> tables() {
        try {
            return new Folder(session, sink.path()).names(FOLDER);
        } catch (IOException e) {
            throw Troubles.at(field, Trouble.Cause.SINK_FAILED, e, Folder.advice(sink.path()));
        }
    }

    private DeltaTable table(String name) {
        return new DeltaTable(session, field, sink.path() + "/" + FOLDER + "/" + name);
    }

    /** Each one's name here, with its position in the batch. */
    private static Map<String, Integer> columns(String prefix, List<String> names, BatchRows batch) {
        var columns = new LinkedHashMap<String, Integer>();
        for (int index = 0; index < names.size(); index++) {
            int position = ColumnNames.indexOf(batch.schema(), names.get(index));
            if (position >= 0) {
                columns.put(prefix + index, position);
            }
        }
        return columns;
    }

    private static Stream<Column> incoming(Map<String, Integer> columns) {
        return columns.entrySet().stream()
                .map(column -> col(Arrival.name(column.getValue())).as(column.getKey()));
    }
}
