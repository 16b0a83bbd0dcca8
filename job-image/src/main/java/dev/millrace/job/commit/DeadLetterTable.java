package dev.millrace.job.commit;

import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import dev.millrace.crds.report.Trouble;
import dev.millrace.crds.spec.PipelineSpec;
import dev.millrace.job.checkpoint.BatchPlan;
import dev.millrace.job.deadletter.DeadLetter;
import dev.millrace.job.sink.Chore;
import dev.millrace.job.sink.delta.DeltaTable;
import dev.millrace.job.spark.DeltaFiles;
import dev.millrace.job.spark.DeltaState;
import dev.millrace.job.spark.Folder;
import dev.millrace.job.spark.Rows;
import dev.millrace.job.stage.StagedRows;
import dev.millrace.job.trouble.Troubles;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.functions;

/** Dead letters in a Delta table, each once. */
public final class DeadLetterTable implements DeadLetterStore {
    private static final DeltaTable.Layout LAYOUT = new DeltaTable.Layout(
            List.of(),
            Map.of(
                    // Statistics would quote each file's details in the log, where they outlive the letters.
                    "delta.dataSkippingStatsColumns", "pipeline,reason,batch_time",
                    // A checkpoint of the log takes longer than a batch, and this table is seldom read.
                    "delta.checkpointInterval", "50"));

    private static final Duration EXPIRE_EVERY = Duration.ofHours(1);

    private final SparkSession session;
    private final String field;
    private final String path;
    private final DeltaTable table;

    public DeadLetterTable(SparkSession session, String field, String path) {
        this.session = session;
        this.field = field;
        this.path = path;
        table = new DeltaTable(session, field, path);
    }

    /** Shared by all generations of the checkpoint. */
    public static String defaultPath(PipelineSpec spec) {
        return spec.checkpoint().location() + "/dead-letters";
    }

    @Override
    public void check() {
        table.check();
    }

    @Override
    public void write(StagedRows letters, BatchPlan batch) {
        write(letters.rows(), batch);
    }

    @Override
    public List<Chore> expiry(String pipeline, Duration retention) {
        return List.of(new Chore(
                EXPIRE_EVERY,
                now -> table.erase(
                        col("pipeline").equalTo(pipeline).and(col("batch_time").lt(lit(now.minus(retention)))), now)));
    }

    void write(JavaRDD<InternalRow> letters, BatchPlan batch) {
        String writer = "millrace-" + batch.lineage();
        try {
            Optional<DeltaFiles> files = DeltaFiles.begin(
                    session,
                    path,
                    DeadLetter.SCHEMA,
                    LAYOUT.properties(),
                    writer,
                    batch.batchId(),
                    DeltaFiles.Content.ODDMENTS);
            if (files.isPresent()) {
                files.get().append(letters);
                return;
            }
            Dataset<Row> frame = Rows.frame(session, letters, DeadLetter.SCHEMA);
            if (DeltaState.of(session, path)
                    .filter(state -> state.lastBatchOf(writer) == batch.batchId())
                    .isPresent()) {
                addMissing(frame, batch);
            } else {
                table.append(frame, LAYOUT, writer, batch.batchId());
            }
        } catch (Exception e) {
            throw Troubles.at(field, Trouble.Cause.SINK_FAILED, e, Folder.advice(path));
        }
    }

    /**
     * A replay may reject records that the first try did not, after an edit for one. If Delta skipped the write, they
     * would be neither in a sink nor here.
     */
    private void addMissing(Dataset<Row> letters, BatchPlan batch) {
        Dataset<Row> stored = table.rows().where("batch_time = timestamp_millis(" + batch.time() + ")");
        // A letter for a whole record, or for all sinks, stands for its parts. A window's has no offset, only its
        // detail.
        String same = Stream.of(
                        Stream.of("pipeline", "topic", "partition", "offset").map("new.%1$s <=> old.%1$s"::formatted),
                        Stream.of("element", "exploded", "sink")
                                .map("(old.%1$s IS NULL OR new.%1$s = old.%1$s)"::formatted),
                        Stream.of("(new.offset IS NOT NULL OR new.detail = old.detail)"))
                .flatMap(conditions -> conditions)
                .collect(joining(" AND "));
        letters.as("new")
                .join(stored.as("old"), functions.expr(same), "left_anti")
                .write()
                .format("delta")
                .mode("append")
                .save(path);
    }
}
