package dev.millrace.job.sink.delta;

import dev.millrace.job.spark.Keys;
import dev.millrace.job.stage.Chunk;
import java.io.Serializable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * Settles which row each key of one partition keeps, from {@link Entries} alone.
 *
 * @param replaces false where the first row of a key stays
 * @param deletes true where the last of a new row's facts says that it deletes its key
 */
record Contest(Entries fresh, Entries stored, boolean replaces, boolean deletes) implements Serializable {
    /** The source of a stored entry that stands for a remembered delete. */
    static final int DELETED = -1;

    /**
     * @param winners the batch's rows that are to be written, by task
     * @param losers the table's rows that are to go, by file
     */
    record Result(Map<Integer, Picked> winners, Map<Integer, Picked> losers) implements Serializable {
        Result() {
            this(new HashMap<>(), new HashMap<>());
        }

        void addAll(Result other) {
            other.winners.forEach((task, rows) -> winners.merge(task, rows, Picked::addAll));
            other.losers.forEach((file, rows) -> losers.merge(file, rows, Picked::addAll));
        }
    }

    /** The best of the batch's rows with one key. */
    private static final class Challenger {
        UnsafeRow entry;

        /** Another writer may have stored a key twice, so it can both win and lose. */
        boolean hasWon;

        boolean hasLost;
        boolean isBarred;

        Challenger(UnsafeRow entry) {
            this.entry = entry;
        }
    }

    /** @param ofTable begins with the remembered deletes */
    Result settle(Iterator<Chunk> ofBatch, Iterator<Chunk> ofTable) {
        Map<UnsafeRow, Challenger> challengers = challengers(ofBatch);
        Comparator<InternalRow> byRank = Keys.order(stored.facts());
        var result = new Result();
        stored.forEach(ofTable, entry -> {
            Challenger challenger = challengers.get(stored.key(entry));
            if (challenger == null || challenger.isBarred) {
                return;
            }
            boolean ranksAsHigh = byRank.compare(challenger.entry, entry) >= 0;
            if (stored.source(entry) == DELETED) {
                challenger.isBarred = !ranksAsHigh;
            } else if (replaces && ranksAsHigh) {
                challenger.hasWon = true;
                pick(result.losers, stored, entry);
            } else {
                challenger.hasLost = true;
            }
        });
        for (Challenger challenger : challengers.values()) {
            if (!challenger.isBarred && (challenger.hasWon || !challenger.hasLost) && !isDelete(challenger.entry)) {
                pick(result.winners, fresh, challenger.entry);
            }
        }
        return result;
    }

    private Map<UnsafeRow, Challenger> challengers(Iterator<Chunk> ofBatch) {
        // No two rows have one arrival, so the flag after it is never compared.
        Comparator<InternalRow> latest = Keys.order(fresh.facts());
        Comparator<InternalRow> better = replaces ? latest : latest.reversed();
        var challengers = new HashMap<UnsafeRow, Challenger>();
        fresh.forEach(ofBatch, entry -> {
            Challenger best = challengers.get(fresh.key(entry));
            if (best == null) {
                UnsafeRow kept = entry.copy();
                challengers.put(fresh.key(kept), new Challenger(kept));
            } else if (better.compare(entry, best.entry) > 0) {
                best.entry = entry.copy();
            }
        });
        return challengers;
    }

    private boolean isDelete(UnsafeRow entry) {
        int flag = fresh.facts().size() - 1;
        return deletes && !entry.isNullAt(flag) && entry.getBoolean(flag);
    }

    private static void pick(Map<Integer, Picked> picked, Entries entries, UnsafeRow entry) {
        picked.computeIfAbsent(entries.source(entry), _ -> new Picked()).add(entries.position(entry), entry);
    }
}
