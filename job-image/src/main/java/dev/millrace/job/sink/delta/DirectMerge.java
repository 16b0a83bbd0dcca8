package dev.millrace.job.sink.delta;

import static org.apache.spark.sql.functions.col;

import dev.millrace.crds.spec.DeltaSink;
import dev.millrace.job.sink.Arrival;
import dev.millrace.job.spark.Column;
import dev.millrace.job.spark.DeltaFiles;
import dev.millrace.job.spark.Keys;
import dev.millrace.job.spark.Rdds;
import dev.millrace.job.spark.Rows;
import dev.millrace.job.spark.parquet.ParquetRows;
import dev.millrace.job.stage.Chunk;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Tuple2;

/**
 * Merges into a plain table. MERGE shuffles and sorts every row of the batch and of the files that it rewrites. This shuffles
 * only their {@link Entries}, and then writes each row that stays from where it is.
 */
record DirectMerge(SparkSession session, String field, DeltaSink sink, BatchRows batch) {
    /** A task holds an entry for each key of its partition. */
    private static final long MOST_ROWS_TO_A_PARTITION = 100_000;

    private static final long LEAST_BYTES_TO_A_TASK = 2L << 20;
    private static final long MOST_BYTES_TO_A_TASK = 128L << 20;

    /** False where equal keys can have different bytes. */
    boolean canCompareKeys() {
        return batch.positions(sink.mergeOn()).stream().map(batch::type).allMatch(Keys::canBe);
    }

    /** @param rows those of the batch, as many as {@code count} */
    void into(DeltaFiles table, JavaRDD<InternalRow> rows, long count, Optional<DeletedKeys.Earlier> deletes) {
        List<ParquetRows.Stored> files = table.read(
                () -> Merge.bounds(sink, batch, List.of(), position -> col(Column.quote(batch.name(position)))));
        List<Integer> compared = Stream.concat(
                        batch.positions(sink.rankedBy()).stream(), batch.positions(sink.mergeOn()).stream())
                .distinct()
                .sorted()
                .toList();
        var contest = new Contest(
                freshEntries(),
                storedEntries(compared),
                sink.keep() != DeltaSink.Keep.FIRST,
                sink.deleteWhen() != null);
        Contest.Result result = settle(contest, rows, count, files, compared, deletes);
        List<Part> rewritten = result.losers().entrySet().stream()
                .map(losers -> new Part(files.get(losers.getKey()), losers.getKey(), losers.getValue()))
                .toList();
        JavaRDD<InternalRow> winners = winners(rows, contest.fresh(), result.winners());
        table.replace(
                rewritten.stream().map(Part::file).toList(),
                rewritten.isEmpty() ? winners : survivors(rewritten).union(winners));
    }

    /** A file of the table, with its place among those that were read. */
    private record Part(ParquetRows.Stored file, int number, Picked losers) implements Serializable {}

    private Entries freshEntries() {
        StructField[] all = batch.rows().schema().fields();
        IntFunction<Column> at = position -> new Column(all[position].name(), all[position].dataType(), position);
        var facts = new ArrayList<>(batch.positions(sink.rankedBy()));
        IntStream.range(all.length - Arrival.COLUMNS, all.length).forEach(facts::add);
        if (sink.deleteWhen() != null) {
            facts.add(batch.schema().size());
        }
        return new Entries(
                facts.stream().map(at::apply).toList(),
                batch.positions(sink.mergeOn()).stream().map(at::apply).toList());
    }

    /** @param read the positions of the columns that are read from the files */
    private Entries storedEntries(List<Integer> read) {
        Function<List<String>, List<Column>> columns = names -> batch.positions(names).stream()
                .map(position -> new Column(batch.name(position), batch.type(position), read.indexOf(position)))
                .toList();
        return new Entries(columns.apply(sink.rankedBy()), columns.apply(sink.mergeOn()));
    }

    private Contest.Result settle(
            Contest contest,
            JavaRDD<InternalRow> rows,
            long count,
            List<ParquetRows.Stored> files,
            List<Integer> compared,
            Optional<DeletedKeys.Earlier> deletes) {
        List<Part> parts = IntStream.range(0, files.size())
                .mapToObj(number -> new Part(files.get(number), number, new Picked()))
                .toList();
        int partitions = Math.toIntExact(Math.max(Math.ceilDiv(count, MOST_ROWS_TO_A_PARTITION), tasksFor(parts)));
        JavaRDD<Chunk> ofBatch = Rdds.mapPartitions(
                rows, part -> contest.fresh().packed(part, TaskContext.getPartitionId(), partitions));
        var reader = new ParquetRows(
                session,
                batch.schema(),
                new StructType(compared.stream()
                        .map(position -> batch.schema().fields()[position])
                        .toArray(StructField[]::new)));
        JavaRDD<Chunk> ofTable = byChannel(
                Rdds.flatMap(
                        spread(parts),
                        part -> contest.stored().packed(reader.of(part.file()), part.number(), partitions)),
                partitions);
        if (deletes.isPresent()) {
            JavaRDD<Chunk> ofDeletes = Rdds.mapPartitions(
                    Rows.of(deletes.get().rows()), part -> contest.stored().packed(part, Contest.DELETED, partitions));
            ofTable = byChannel(ofDeletes, partitions)
                    .zipPartitions(ofTable, (first, second) -> IteratorUtils.chainedIterator(first, second));
        }
        JavaRDD<Contest.Result> results = byChannel(ofBatch, partitions)
                .zipPartitions(
                        ofTable,
                        (fresh, stored) ->
                                List.of(contest.settle(fresh, stored)).iterator());
        try {
            var all = new Contest.Result();
            Rdds.collect(results, _ -> true).forEach(all::addAll);
            return all;
        } finally {
            results.rdd().cleanShuffleDependencies(false);
        }
    }

    private static JavaRDD<Chunk> byChannel(JavaRDD<Chunk> chunks, int partitions) {
        return Rdds.map(
                JavaPairRDD.fromJavaRDD(Rdds.map(chunks, chunk -> new Tuple2<>(chunk.channel(), chunk)))
                        .partitionBy(new HashPartitioner(partitions))
                        .rdd()
                        .toJavaRDD(),
                pair -> pair._2());
    }

    private JavaRDD<InternalRow> winners(JavaRDD<InternalRow> rows, Entries entries, Map<Integer, Picked> byTask) {
        List<Tuple2<Integer, Picked>> picks = IntStream.range(0, rows.getNumPartitions())
                .mapToObj(task -> new Tuple2<>(task, byTask.getOrDefault(task, new Picked())))
                .toList();
        String where = field;
        return rows.zipPartitions(context().parallelize(picks, picks.size()), (part, own) -> {
            Tuple2<Integer, Picked> pick = own.next();
            return pick._2().takenFrom(part, pick._1(), entries.maker(), where);
        });
    }

    private JavaRDD<InternalRow> survivors(List<Part> rewritten) {
        var reader = new ParquetRows(session, batch.schema(), batch.schema());
        return Rdds.flatMap(spread(rewritten), part -> part.losers().leftOutOf(reader.of(part.file())));
    }

    /** Deals the files to tasks, the largest first. */
    private JavaRDD<Part> spread(List<Part> parts) {
        int count = tasksFor(parts);
        List<List<Part>> tasks =
                Stream.<List<Part>>generate(ArrayList::new).limit(count).toList();
        List<Part> bySize = parts.stream()
                .sorted(Comparator.comparingLong(part -> -part.file().bytes()))
                .toList();
        IntStream.range(0, bySize.size())
                .forEach(index -> tasks.get(index % count).add(bySize.get(index)));
        return count == 0 ? context().emptyRDD() : Rdds.flatMap(context().parallelize(tasks, count), List::iterator);
    }

    private int tasksFor(List<Part> parts) {
        long bytes = parts.stream().mapToLong(part -> part.file().bytes()).sum();
        long width = Long.parseLong(session.conf().get("spark.sql.shuffle.partitions"));
        long tasks = Math.max(
                Math.ceilDiv(bytes, MOST_BYTES_TO_A_TASK), Math.min(width, Math.ceilDiv(bytes, LEAST_BYTES_TO_A_TASK)));
        return (int) Math.min(tasks, parts.size());
    }

    private JavaSparkContext context() {
        return JavaSparkContext.fromSparkContext(session.sparkContext());
    }
}
