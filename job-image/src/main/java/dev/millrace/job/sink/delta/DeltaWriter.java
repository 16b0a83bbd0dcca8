package dev.millrace.job.sink.delta;

import dev.millrace.crds.spec.DeltaSink;
import dev.millrace.crds.spec.Durations;
import dev.millrace.job.checkpoint.BatchPlan;
import dev.millrace.job.sink.Arrival;
import dev.millrace.job.sink.Chore;
import dev.millrace.job.spark.DeltaFiles;
import dev.millrace.job.spark.DeltaState;
import dev.millrace.job.spark.DeltaUpkeep;
import dev.millrace.job.spark.Rows;
import dev.millrace.job.stage.StagedRows;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** All the changes that a sink makes to its table: batches, properties and upkeep. */
final class DeltaWriter {
    private static final Duration VACUUM_AT_LEAST_EVERY = Duration.ofDays(1);
    private static final long ROWS_OF_A_FULL_FILE = 100_000;

    private final SparkSession session;
    private final String field;
    private final DeltaSink sink;
    private final DeltaTable table;
    private final TableProperties properties;
    private final @Nullable DeletedKeys deleted;

    DeltaWriter(SparkSession session, String field, DeltaSink sink, DeltaTable table) {
        this.session = session;
        this.field = field;
        this.sink = sink;
        this.table = table;
        properties = new TableProperties(session, field, sink);
        deleted = sink.deleteWhen() == null || sink.rankedBy().isEmpty() ? null : new DeletedKeys(session, field, sink);
    }

    boolean holds(BatchPlan plan) {
        return table.state()
                .filter(state -> state.lastBatchOf(writer(plan)) == plan.batchId())
                .isPresent();
    }

    /** @param repeatable true where staged rows that are lost with an executor would be made again just as they were */
    synchronized void write(StagedRows staged, BatchPlan plan, boolean inferred, boolean repeatable) {
        int stored = staged.schema().size()
                - (sink.mergeOn().isEmpty() ? 0 : Arrival.COLUMNS)
                - (sink.deleteWhen() == null ? 0 : 1);
        var given = new BatchRows(Arrival.byPosition(staged.frame()), (StructType)
                Growth.plain(new StructType(Arrays.copyOf(staged.schema().fields(), stored))));
        table.once(writer(plan), plan.batchId(), found -> {
            Optional<DeltaState> existing = found.map(properties::applyTo);
            BatchRows batch = existing.isPresent() && inferred
                    ? Alteration.narrowed(given, existing.get().schema())
                    : given;
            existing.ifPresent(state -> Alteration.apply(field + ".path", state, batch.schema()));
            // Rows of the types that were staged need no query.
            JavaRDD<InternalRow> rows = batch.schema().equals(given.schema()) ? staged.rows() : Rows.of(batch.rows());
            Runnable write = () -> write(batch, rows, staged.count(), existing.orElse(null), plan, repeatable);
            if (fillsItsFiles(staged, existing)) {
                DeltaUpkeep.withoutCompaction(session, write);
            } else {
                write.run();
            }
            if (existing.isEmpty()) {
                table.keepUp(properties::applyTo);
            }
        });
    }

    /** Compacting such files would write each row twice, just when the pipeline has no time to spare. */
    private boolean fillsItsFiles(StagedRows staged, Optional<DeltaState> existing) {
        return existing.map(state -> state.shape().partitionBy())
                        .orElse(sink.partitionBy())
                        .isEmpty()
                && staged.count()
                        >= ROWS_OF_A_FULL_FILE * Math.max(1, staged.pieces().getNumPartitions());
    }

    /** Straight to Parquet where the table is plain enough for that, and otherwise through Delta's own commands. */
    private void write(
            BatchRows batch,
            JavaRDD<InternalRow> rows,
            long count,
            @Nullable DeltaState existing,
            BatchPlan plan,
            boolean repeatable) {
        boolean needsLayout = !sink.partitionBy().isEmpty()
                || !ColumnNames.propertiesFor(batch.schema()).isEmpty();
        Optional<DeltaFiles> files = needsLayout
                ? Optional.empty()
                : DeltaFiles.begin(
                        session,
                        sink.path(),
                        batch.schema(),
                        properties.given(),
                        writer(plan),
                        plan.batchId(),
                        DeltaFiles.Content.ROWS);
        if (sink.mergeOn().isEmpty() || count == 0) {
            files.ifPresentOrElse(plain -> plain.append(rows), () -> add(batch, existing == null, plan));
            return;
        }
        Optional<DeletedKeys.Earlier> earlier = deleted == null ? Optional.empty() : deleted.note(batch, plan);
        var direct = new DirectMerge(session, field, sink, batch);
        if (files.isPresent() && direct.canCompareKeys()) {
            direct.into(files.get(), rows, count, earlier);
            return;
        }
        // Deleted keys are forgotten on another thread, which could change the rows that they outrank.
        var merge = new Merge(sink, batch, repeatable && deleted == null);
        BatchRows settled =
                earlier.map(deletes -> deletes.from(merge.settled())).orElseGet(merge::settled);
        if (existing == null) {
            add(merge.kept(settled), true, plan);
        } else {
            merge.into(session, settled, existing.shape().partitionBy(), writer(plan), plan.batchId());
        }
    }

    private void add(BatchRows batch, boolean creates, BatchPlan plan) {
        List<String> partitionBy =
                batch.positions(sink.partitionBy()).stream().map(batch::name).toList();
        table.add(
                batch.named(),
                creates ? new DeltaTable.Layout(partitionBy, properties.given()) : null,
                DeltaTable.transaction(writer(plan), plan.batchId()));
    }

    List<Chore> chores() {
        var chores = new ArrayList<Chore>();
        if (sink.vacuumAfter() != null) {
            Duration unused = Durations.parse(sink.vacuumAfter());
            chores.add(new Chore(Collections.min(List.of(unused, VACUUM_AT_LEAST_EVERY)), now -> vacuum(unused, now)));
        }
        if (deleted != null) {
            chores.add(deleted.forgetting());
        }
        return chores;
    }

    private void vacuum(Duration unused, Instant now) {
        // Between two batches, since a change of properties would fail the one in flight.
        synchronized (this) {
            table.keepUp(properties::applyTo);
        }
        // Someone may have asked the table for more history since.
        table.keepUp(state -> DeltaUpkeep.vacuum(
                session, sink.path(), now.minus(Collections.max(List.of(unused, state.fileRetention())))));
    }

    private static String writer(BatchPlan plan) {
        return "millrace-" + plan.lineage();
    }
}
