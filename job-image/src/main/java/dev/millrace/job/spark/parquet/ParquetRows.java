package dev.millrace.job.spark.parquet;

import java.io.Closeable;
import java.io.Serializable;
import java.net.URI;
import java.util.Iterator;
import org.apache.commons.io.IOUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;
import scala.Function1;
import scala.jdk.javaapi.CollectionConverters;

/** Reads whole Parquet files in a task, in the order of their rows, with Spark's reader and no query to plan. */
public final class ParquetRows implements Serializable {
    private static final long serialVersionUID = 1;

    @SuppressWarnings("serial") // Scala's closures are serializable.
    private final Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> reader;

    public record Stored(URI path, long bytes) implements Serializable {}

    /** A wanted column that a file lacks is null. */
    public ParquetRows(SparkSession session, StructType schema, StructType wanted) {
        reader = new ParquetFileFormat()
                .buildReaderWithPartitionValues(
                        session,
                        schema,
                        new StructType(),
                        wanted,
                        scala.collection.immutable.List$.MODULE$.empty(),
                        new scala.collection.immutable.Map.Map1<>(FileFormat.OPTION_RETURNING_BATCH(), "false"),
                        session.sessionState().newHadoopConf());
    }

    /** Each row is valid until the next. */
    public Iterator<InternalRow> of(Stored file) {
        scala.collection.Iterator<InternalRow> rows = reader.apply(new PartitionedFile(
                InternalRow.empty(),
                SparkPath.fromUri(file.path()),
                0,
                file.bytes(),
                new String[0],
                0,
                file.bytes(),
                scala.collection.immutable.Map$.MODULE$.empty()));
        // It closes itself only at its end.
        if (rows instanceof Closeable open) {
            TaskContext.get().addTaskCompletionListener((TaskCompletionListener) _ -> IOUtils.closeQuietly(open));
        }
        return CollectionConverters.asJava(rows);
    }
}
