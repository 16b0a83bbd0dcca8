package dev.millrace.job.spark;

import static java.util.Objects.requireNonNull;

import dev.millrace.job.spark.parquet.ParquetFiles;
import dev.millrace.job.spark.parquet.ParquetOutput;
import dev.millrace.job.spark.parquet.ParquetRows;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.delta.DeltaOperations;
import org.apache.spark.sql.delta.DummySnapshot;
import org.apache.spark.sql.delta.NoMapping$;
import org.apache.spark.sql.delta.OptimisticTransaction;
import org.apache.spark.sql.delta.VersionChecksum;
import org.apache.spark.sql.delta.actions.Action;
import org.apache.spark.sql.delta.actions.AddFile;
import org.apache.spark.sql.delta.actions.Metadata;
import org.apache.spark.sql.delta.actions.SetTransaction;
import org.apache.spark.sql.delta.hooks.AutoCompact$;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * One commit to a plain Delta table, made by writing Parquet files and logging their names. For a few thousand rows, planning
 * a DataFrame's write takes several times as long as the write, and for many its writer is half as fast.
 */
public final class DeltaFiles {
    /** Later versions bring constraints, column mapping and more, which only Delta's own writer honours. */
    private static final int PLAIN_WRITER_VERSION = 2;

    /** It alone honours these, too. */
    private static final Pattern LAYOUT_PROPERTY =
            Pattern.compile("(?i)delta\\.(parquet\\.|random|autoOptimize\\.optimizeWrite).*");

    private static final Pattern LAYOUT_SETTING = Pattern.compile(
            "(spark\\.hadoop\\.)?parquet\\..*|spark\\.sql\\.parquet\\.(compression\\.codec|writeLegacyFormat)"
                    + "|spark\\.sql\\.files\\.maxRecordsPerFile|spark\\.databricks\\.delta\\.optimizeWrite\\.enabled");

    private static final int COMPACT_EVERY = 50;

    /** Up to this size, reading a column of every file is quicker than the query that finds which to skip. */
    private static final long SMALL_TABLE_BYTES = 128L << 20;

    private final SparkSession session;
    private final OptimisticTransaction transaction;
    private final SetTransaction batch;
    private final Content content;
    private final Map<ParquetRows.Stored, AddFile> found = new HashMap<>();

    /** What a table's rows are, which decides how they are best kept. */
    public enum Content {
        /** A few at a time, that seldom repeat a value and are read together. They get no bounds, and are compacted now and then. */
        ODDMENTS,
        /** A sink's. They get dictionaries, bounds and Delta's auto compaction. */
        ROWS
    }

    private record Written(String name, long bytes, long modified, String statistics) implements Serializable {}

    private DeltaFiles(SparkSession session, OptimisticTransaction transaction, SetTransaction batch, Content content) {
        this.session = session;
        this.transaction = transaction;
        this.batch = batch;
        this.content = content;
    }

    /**
     * Empty unless the table is plain, has this schema and lacks this batch.
     *
     * @param properties of the table, if the commit creates it
     */
    public static Optional<DeltaFiles> begin(
            SparkSession session,
            String table,
            StructType schema,
            Map<String, String> properties,
            String writer,
            long batchId,
            Content content) {
        if (!hasUsualLayout(session) || schema.existsRecursively(type -> type instanceof NullType)) {
            return Optional.empty();
        }
        DeltaLog log = DeltaLog.forTable(session, new Path(table));
        OptimisticTransaction transaction = log.startTransaction(Option.empty(), Option.empty());
        if (transaction.readVersion() < 0) {
            log.createLogDirectoriesIfNotExists();
            transaction.updateMetadataForNewTable(DeltaState.changed(transaction.metadata(), schema, properties));
        }
        if (!isPlain(transaction)
                || !transaction.metadata().schema().equals(schema)
                || transaction.txnVersion(writer) >= batchId) {
            return Optional.empty();
        }
        var batch = new SetTransaction(writer, batchId, Option.apply(System.currentTimeMillis()));
        return Optional.of(new DeltaFiles(session, transaction, batch, content));
    }

    private static boolean hasUsualLayout(SparkSession session) {
        return session.conf().get("spark.sql.parquet.outputTimestampType").equals("TIMESTAMP_MICROS")
                && !session.conf()
                        .getAll()
                        .keys()
                        .exists(key -> LAYOUT_SETTING.matcher(key).matches());
    }

    private static boolean isPlain(OptimisticTransaction transaction) {
        Metadata metadata = transaction.metadata();
        return transaction.protocol().minWriterVersion() <= PLAIN_WRITER_VERSION
                && metadata.partitionColumns().isEmpty()
                && metadata.columnMappingMode() instanceof NoMapping$
                && !metadata.configuration()
                        .keys()
                        .exists(key -> LAYOUT_PROPERTY.matcher(key).matches());
    }

    /** The files that may hold a row which meets the condition. The commit fails if another writer changes them first. */
    public List<ParquetRows.Stored> read(Supplier<org.apache.spark.sql.Column> condition) {
        if (transaction.readVersion() < 0) {
            return List.of();
        }
        VersionChecksum summary = transaction.snapshot().checksumOpt().getOrElse(() -> null);
        Seq<AddFile> files;
        if (summary != null
                && summary.tableSizeBytes() <= SMALL_TABLE_BYTES
                && summary.allFiles().exists(all -> all.size() == summary.numFiles())) {
            files = summary.allFiles().get();
            transaction.readWholeTable();
            transaction.trackFilesRead(files);
        } else {
            var filter = (Filter) session.createDataFrame(
                            List.<Row>of(), transaction.metadata().schema())
                    .where(condition.get())
                    .queryExecution()
                    .analyzed();
            files = transaction.filterFiles(Scala.seq(List.of(filter.condition())), false);
        }
        for (AddFile file : Scala.list(files)) {
            found.put(
                    new ParquetRows.Stored(
                            file.absolutePath(transaction.deltaLog()).toUri(), file.size()),
                    file);
        }
        return List.copyOf(found.keySet());
    }

    public void append(JavaRDD<InternalRow> rows) {
        replace(List.of(), rows);
    }

    /** Commits these rows in place of some of the files that were {@link #read}. A row may go on past the table's columns. */
    public void replace(Collection<ParquetRows.Stored> replaced, JavaRDD<InternalRow> rows) {
        var actions = new ArrayList<Action>(List.of(batch));
        replaced.forEach(file -> actions.add(requireNonNull(found.get(file)).remove()));
        List<Written> written = write(rows);
        for (Written file : written) {
            actions.add(new AddFile(
                    file.name(),
                    scala.collection.immutable.Map$.MODULE$.empty(),
                    file.bytes(),
                    file.modified(),
                    true,
                    file.statistics(),
                    null,
                    null,
                    Option.empty(),
                    Option.empty(),
                    Option.empty(),
                    Option.empty(),
                    Option.empty(),
                    Option.empty(),
                    Option.empty()));
        }
        if (content == Content.ROWS && mayNeedCompaction(written.size() - replaced.size())) {
            transaction.registerPostCommitHook(AutoCompact$.MODULE$);
        }
        long version = transaction.commit(
                Scala.seq(actions),
                new DeltaOperations.StreamingUpdate(
                        replaced.isEmpty() ? OutputMode.Append() : OutputMode.Update(),
                        batch.appId(),
                        batch.version(),
                        Option.empty()));
        if (content == Content.ODDMENTS && version > 0 && version % COMPACT_EVERY == 0) {
            compact();
        }
    }

    /** Delta would run a query to find that out, the first time that a JVM writes to a table. */
    private boolean mayNeedCompaction(int moreFiles) {
        long least = Long.parseLong(session.conf().get("spark.databricks.delta.autoCompact.minNumFiles"));
        return transaction.snapshot().numOfFilesIfKnown().forall(files -> (Long) files + moreFiles >= least)
                && (transaction.readVersion() >= 0 || moreFiles >= least);
    }

    private void compact() {
        try {
            io.delta.tables.DeltaTable.forPath(
                            session, transaction.deltaLog().dataPath().toString())
                    .optimize()
                    .executeCompaction();
        } catch (ConcurrentModificationException _) {
            // Retention, or another pipeline's compaction, has rewritten one of the files. The rest can wait.
        }
    }

    /** A file for each partition that has rows. */
    private List<Written> write(JavaRDD<InternalRow> rows) {
        DeltaLog log = transaction.deltaLog();
        String folder = log.dataPath().toString();
        StructType schema = transaction.metadata().schema();
        boolean isOfSink = content == Content.ROWS;
        DeltaStatistics statistics = isOfSink
                ? DeltaStatistics.of(new DummySnapshot(
                        log.logPath(),
                        log,
                        transaction.metadata(),
                        Option.empty(),
                        Option.apply(transaction.protocol())))
                : DeltaStatistics.NONE;
        return Rdds.collect(
                Rdds.mapPartitions(
                        rows,
                        part -> part.hasNext()
                                ? List.of(write(folder, schema, part, isOfSink, statistics))
                                        .iterator()
                                : Collections.<Written>emptyIterator()),
                _ -> true);
    }

    private static Written write(
            String folder,
            StructType schema,
            Iterator<InternalRow> rows,
            boolean dictionaries,
            DeltaStatistics statistics) {
        var file = new Path(folder, "part-" + UUID.randomUUID() + ".snappy.parquet");
        try {
            ParquetOutput parquet = ParquetFiles.open(file, schema, dictionaries);
            try (parquet) {
                while (rows.hasNext()) {
                    parquet.write(rows.next());
                }
            }
            FileStatus status = file.getFileSystem(ParquetFiles.configuration()).getFileStatus(file);
            return new Written(
                    file.getName(), status.getLen(), status.getModificationTime(), statistics.of(parquet.footer()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
