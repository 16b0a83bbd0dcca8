package dev.millrace.job.sink.delta;

import dev.millrace.job.spark.Column;
import dev.millrace.job.spark.Keys;
import dev.millrace.job.stage.Chunk;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * What a merge needs to know of a row in order to keep or drop it: its rank, its key and where it is. A row of the batch
 * has its arrival and whether it deletes as well.
 *
 * @param facts begin with the rank
 */
record Entries(List<Column> facts, List<Column> keys) implements Serializable {
    private static final long SEED = 7;

    /** Takes a row and its position in a task or a file, which is the source. An entry is valid until the next. */
    interface Maker {
        UnsafeRow of(InternalRow row, int source, int position);
    }

    Maker maker() {
        Function<InternalRow, UnsafeRow> packer = Keys.packer(facts, keys);
        return (row, source, position) -> {
            UnsafeRow entry = packer.apply(row);
            entry.setInt(facts.size() + 1, source);
            entry.setInt(facts.size() + 2, position);
            return entry;
        };
    }

    UnsafeRow key(UnsafeRow entry) {
        return entry.getStruct(facts.size(), keys.size());
    }

    int source(UnsafeRow entry) {
        return entry.getInt(facts.size() + 1);
    }

    int position(UnsafeRow entry) {
        return entry.getInt(facts.size() + 2);
    }

    /** The entries of one source, in chunks whose channel is the partition of their keys. */
    Iterator<Chunk> packed(Iterator<InternalRow> rows, int source, int partitions) {
        var ready = new ArrayDeque<Chunk>();
        List<Chunk.Packer> packers = IntStream.range(0, partitions)
                .mapToObj(partition -> new Chunk.Packer(partition, ready::add))
                .toList();
        Maker maker = maker();
        return new Iterator<>() {
            private int position;

            @Override
            public boolean hasNext() {
                while (ready.isEmpty() && rows.hasNext()) {
                    UnsafeRow entry = maker.of(rows.next(), source, position);
                    position = Math.incrementExact(position);
                    packers.get(Math.floorMod(Keys.hash(key(entry), SEED), partitions))
                            .add(entry);
                }
                if (ready.isEmpty()) {
                    packers.forEach(Chunk.Packer::flush);
                }
                return !ready.isEmpty();
            }

            @Override
            public Chunk next() {
                var _ = hasNext();
                return ready.remove();
            }
        };
    }

    /** The entry is valid until the next. */
    void forEach(Iterator<Chunk> chunks, Consumer<UnsafeRow> action) {
        chunks.forEachRemaining(
                chunk -> chunk.rows(facts.size() + 3).forEachRemaining(entry -> action.accept((UnsafeRow) entry)));
    }
}
