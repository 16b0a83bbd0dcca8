package dev.millrace.job.sink.delta;

import dev.millrace.crds.report.Trouble;
import dev.millrace.job.trouble.TroubleException;
import java.io.Serializable;
import java.util.Iterator;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.roaringbitmap.RoaringBitmap;

/** Some rows of one task or file, by position. */
final class Picked implements Serializable {
    private static final long serialVersionUID = 1;

    private final RoaringBitmap positions = new RoaringBitmap();
    private long digest;

    void add(int position, UnsafeRow entry) {
        positions.add(position);
        digest += entry.hashCode();
    }

    Picked addAll(Picked others) {
        positions.or(others.positions);
        digest += others.digest;
        return this;
    }

    /** All the rows but these. */
    Iterator<InternalRow> leftOutOf(Iterator<InternalRow> rows) {
        int[] position = {0};
        return IteratorUtils.filteredIterator(rows, _ -> !positions.contains(position[0]++));
    }

    /** These rows. Staged rows that were lost with an executor may come again in another order, so it ends by checking that they are the same. */
    Iterator<InternalRow> takenFrom(Iterator<InternalRow> rows, int source, Entries.Maker entries, String field) {
        var taken = new Picked();
        int[] position = {-1};
        Iterator<InternalRow> wanted = IteratorUtils.filteredIterator(rows, row -> {
            boolean isWanted = positions.contains(++position[0]);
            taken.digest += isWanted ? entries.of(row, source, position[0]).hashCode() : 0;
            return isWanted;
        });
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                boolean hasMore = wanted.hasNext();
                if (!hasMore && taken.digest != digest) {
                    throw new TroubleException(
                            Trouble.Cause.SINK_FAILED,
                            field + ": the batch's rows were lost during its merge, which is tried again");
                }
                return hasMore;
            }

            @Override
            public InternalRow next() {
                return wanted.next();
            }
        };
    }
}
