package dev.millrace.job.source;

import static java.util.Objects.requireNonNull;

import dev.millrace.crds.report.Trouble;
import dev.millrace.job.connect.KafkaConnection;
import dev.millrace.job.trouble.TroubleException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * One consumer that reads a task's ranges. Unlike Spark's reader it makes no offset look-ups between polls, and its
 * values are views of the fetch buffer. What it fetches past the ends of a few ranges is kept for the next batch.
 */
final class RangeReader implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** Each holds on to a whole fetch, so with no bound memory would grow with the partitions. */
    private static final int MOST_READ_AHEAD = 8;

    private static final Map<String, String> DEFAULTS = Map.of(
            ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed",
            ConsumerConfig.MAX_POLL_RECORDS_CONFIG, "2000",
            ConsumerConfig.FETCH_MAX_BYTES_CONFIG, Integer.toString(8 << 20),
            ConsumerConfig.RECEIVE_BUFFER_CONFIG, "-1",
            // The records are known to be there. A fetch that waited at a log's end would hold up the next one.
            ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "10");

    private static final Map<String, String> FIXED = Map.of(
            ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none",
            ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false",
            ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false");

    private final KafkaConnection connection;
    private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;
    private final Deque<List<ConsumerRecord<ByteBuffer, ByteBuffer>>> ready = new ArrayDeque<>();
    private final Set<TopicPartition> unfinished = new HashSet<>();
    private Map<TopicPartition, Place> places = new HashMap<>();
    private long lastProgress;
    private int readAhead;

    /** Where one partition's range ends, and what was fetched beyond it. */
    private static final class Place {
        long until;
        long position;
        List<ConsumerRecord<ByteBuffer, ByteBuffer>> beyond = List.of();
    }

    RangeReader(KafkaConnection connection) {
        this.connection = connection;
        consumer = connection.client(
                DEFAULTS,
                FIXED,
                settings -> new KafkaConsumer<>(settings, new ByteBufferDeserializer(), new ByteBufferDeserializer()));
    }

    static void checkSettings(KafkaConnection connection) {
        connection.checkSpelling(ConsumerConfig.configNames());
        new RangeReader(connection).close();
    }

    void begin(List<OffsetRange> ranges) {
        List<TopicPartition> partitions =
                ranges.stream().map(OffsetRange::topicPartition).toList();
        consumer.assign(partitions);
        consumer.resume(partitions);
        Map<TopicPartition, Place> before = places;
        places = new HashMap<>();
        readAhead = 0;
        for (OffsetRange range : ranges) {
            Place place = before.get(range.topicPartition());
            if (place == null || place.until != range.from()) {
                place = new Place();
                consumer.seek(range.topicPartition(), range.from());
            }
            place.until = range.until();
            places.put(range.topicPartition(), place);
            unfinished.add(range.topicPartition());
            take(place, place.beyond);
        }
        lastProgress = System.nanoTime();
    }

    /** @param onLoss is told of offsets that are gone. If it returns, reading goes on from what is left */
    @Nullable
    List<ConsumerRecord<ByteBuffer, ByteBuffer>> next(Consumer<List<String>> onLoss) {
        if (!ready.isEmpty()) {
            return ready.remove();
        }
        try {
            // Positions, not records, say when a range is done: its last offsets may be markers or compacted away.
            unfinished.removeIf(this::pauseIfDone);
            if (unfinished.isEmpty()) {
                return null;
            }
            if (System.nanoTime() - lastProgress > PATIENCE.toNanos()) {
                throw unreachable("nothing arrived for " + PATIENCE.toSeconds() + " s from "
                        + unfinished.iterator().next());
            }
            ConsumerRecords<ByteBuffer, ByteBuffer> records = consumer.poll(POLL);
            records.partitions().forEach(partition -> take(place(partition), records.records(partition)));
        } catch (OffsetOutOfRangeException e) {
            skip(e.offsetOutOfRangePartitions(), onLoss);
        } catch (KafkaException e) {
            throw unreachable(connection.describe(e));
        }
        return List.of();
    }

    private void take(Place place, List<ConsumerRecord<ByteBuffer, ByteBuffer>> records) {
        int within = records.size();
        while (within > 0 && records.get(within - 1).offset() >= place.until) {
            within--;
        }
        ready.add(records.subList(0, within));
        place.beyond = List.copyOf(records.subList(within, records.size()));
    }

    private boolean pauseIfDone(TopicPartition partition) {
        Place place = place(partition);
        long position = consumer.position(partition);
        if (position != place.position) {
            place.position = position;
            lastProgress = System.nanoTime();
        }
        if (position < place.until) {
            return false;
        }
        if (position > place.until && ++readAhead > MOST_READ_AHEAD) {
            // Only this makes the consumer drop what it has fetched.
            places.remove(partition);
            consumer.assign(places.keySet());
        } else {
            consumer.pause(List.of(partition));
        }
        return true;
    }

    private void skip(Map<TopicPartition, Long> missing, Consumer<List<String>> onLoss) {
        onLoss.accept(missing.entrySet().stream()
                .map(entry -> entry.getKey() + " has no offset " + entry.getValue())
                .toList());
        consumer.beginningOffsets(missing.keySet()).forEach((partition, first) -> {
            // The log may have lost its end and not its start. Then nothing of this range is left.
            boolean startDeleted = first > requireNonNull(missing.get(partition));
            consumer.seek(partition, startDeleted ? first : place(partition).until);
        });
    }

    private Place place(TopicPartition partition) {
        return requireNonNull(places.get(partition));
    }

    private TroubleException unreachable(String why) {
        return new TroubleException(
                Trouble.Cause.SOURCE_UNREACHABLE,
                "spec.source.kafka: cannot read from " + connection.bootstrapServers() + ": " + why
                        + ". Check the brokers, and the ACLs of the topics");
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
