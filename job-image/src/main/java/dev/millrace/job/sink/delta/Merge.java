package dev.millrace.job.sink.delta;

import static dev.millrace.job.spark.Column.quote;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.struct;

import dev.millrace.crds.spec.DeltaSink;
import dev.millrace.job.sink.Arrival;
import dev.millrace.job.spark.DeltaBounds;
import io.delta.tables.DeltaMergeBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;

/**
 * Keeps one row for each key: first within the batch, then against the table.
 *
 * @param stable true where every reading of the settled rows gives the same ones
 */
record Merge(DeltaSink sink, BatchRows batch, boolean stable) {
    private static final String COPY = "spark.databricks.delta.merge.materializeSource";
    private static final String WRITER = "spark.databricks.delta.write.txnAppId";
    private static final String BATCH = "spark.databricks.delta.write.txnVersion";

    /** MERGE would insert every duplicate of a new key, and fail on those of an old one. */
    BatchRows settled() {
        return new BatchRows(
                Arrival.ranked(
                                batch.rows(),
                                batch.positions(sink.mergeOn()),
                                batch.positions(sink.rankedBy()),
                                replaces())
                        .where(col(Arrival.RANK).equalTo(1)),
                batch.schema());
    }

    /** The rows of a new table, from those that are settled. */
    BatchRows kept(BatchRows settled) {
        return sink.deleteWhen() == null ? settled : settled.with(settled.rows().where(not(batch.deletes())));
    }

    void into(SparkSession session, BatchRows settled, List<String> partitionBy, String writer, long batchId) {
        var values = new HashMap<String, Column>();
        for (int position = 0; position < batch.schema().size(); position++) {
            values.put(quote(batch.name(position)), source(position));
        }
        DeltaMergeBuilder merge = io.delta.tables.DeltaTable.forPath(session, sink.path())
                .as("target")
                .merge(settled.rows().as("source"), sameKey(partitionBy));
        // A table's column may have the flag's name.
        Column deletes = source(batch.schema().size()).eqNullSafe(true);
        if (sink.deleteWhen() != null) {
            merge = merge.whenMatched(isLatest().and(deletes)).delete();
        }
        if (replaces()) {
            merge = merge.whenMatched(isLatest()).update(values);
        }
        merge = (sink.deleteWhen() == null ? merge.whenNotMatched() : merge.whenNotMatched(not(deletes)))
                .insert(values);
        // MERGE has no options. Left set, these would make the session's next write look like a repeat.
        try {
            session.conf().set(WRITER, writer);
            session.conf().set(BATCH, batchId);
            // MERGE reads its source twice. With no copy, it first reads only the keys, and shuffles whole rows only
            // once.
            session.conf().set(COPY, stable ? "none" : "all");
            merge.execute();
        } finally {
            session.conf().unset(WRITER);
            session.conf().unset(BATCH);
            session.conf().unset(COPY);
        }
    }

    private boolean replaces() {
        return sink.keep() != DeltaSink.Keep.FIRST;
    }

    private Column sameKey(List<String> partitionBy) {
        return batch.positions(sink.mergeOn()).stream()
                .map(key -> target(key).equalTo(source(key)))
                .reduce(bounds(sink, batch, partitionBy, this::target), Column::and);
    }

    /** Only keys give bounds: in any other column, a partition column too, the stored row may differ from the new one. */
    static Column bounds(DeltaSink sink, BatchRows batch, List<String> partitionBy, IntFunction<Column> target) {
        return DeltaBounds.of(
                batch.rows(),
                batch.positions(sink.mergeOn()).stream()
                        .map(key -> new DeltaBounds.Key(
                                col(Arrival.name(key)),
                                target.apply(key),
                                batch.type(key),
                                partitionBy.contains(batch.name(key))))
                        .toList());
    }

    /** As structs, in whose order null is least. */
    private Column isLatest() {
        return batch.positions(sink.rankedBy()).isEmpty()
                ? lit(true)
                : ranking(Merge::source).geq(ranking(this::target));
    }

    private Column ranking(IntFunction<Column> side) {
        return struct(batch.positions(sink.rankedBy()).stream()
                .map(position -> side.apply(position).as(Arrival.name(position)))
                .toArray(Column[]::new));
    }

    private static Column source(int position) {
        return col("source." + Arrival.name(position));
    }

    private Column target(int position) {
        return col("target." + quote(batch.name(position)));
    }
}
