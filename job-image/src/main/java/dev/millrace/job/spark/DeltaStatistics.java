package dev.millrace.job.spark;

import dev.millrace.crds.Json;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.api.Binary;
import org.apache.spark.sql.delta.Snapshot;
import org.apache.spark.sql.delta.stats.StatisticsCollection;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A file's statistics as Delta's log holds them, from those that Parquet has gathered anyway. Delta's own conversion leaves
 * timestamps out. A bound that is missing only keeps a reader from skipping the file.
 *
 * @param bounded the columns of which the table wants bounds, nested as in its schema
 * @param counted those of which it wants the number of nulls
 * @param longestText in characters
 */
record DeltaStatistics(StructType bounded, StructType counted, int longestText) implements Serializable {
    static final DeltaStatistics NONE = new DeltaStatistics(new StructType(), new StructType(), 0);

    private static final LocalDate FIRST_DAY = LocalDate.of(1583, 1, 1);
    private static final LocalDate LAST_DAY = LocalDate.of(9998, 12, 31);

    static DeltaStatistics of(Snapshot snapshot) {
        StructType all = snapshot.statsSchema();
        return new DeltaStatistics(
                part(all, "minValues"), part(all, "nullCount"), snapshot.getDataSkippingStringPrefixLength());
    }

    private static StructType part(StructType all, String name) {
        return all.getFieldIndex(name).isDefined()
                ? (StructType) all.apply(name).dataType()
                : new StructType();
    }

    String of(ParquetMetadata footer) {
        var columns = new HashMap<List<String>, Statistics<?>>();
        for (BlockMetaData group : footer.getBlocks()) {
            group.getColumns()
                    .forEach(column -> columns.computeIfAbsent(
                                    column.getPath().toList(), _ -> Statistics.createStats(column.getPrimitiveType()))
                            .mergeStatistics(column.getStatistics()));
        }
        return Json.write(Map.of(
                "numRecords",
                        footer.getBlocks().stream()
                                .mapToLong(BlockMetaData::getRowCount)
                                .sum(),
                "minValues", tree(bounded, List.of(), columns, (type, column) -> bound(type, column, false)),
                "maxValues", tree(bounded, List.of(), columns, (type, column) -> bound(type, column, true)),
                "nullCount", tree(counted, List.of(), columns, (_, column) -> column.getNumNulls())));
    }

    private static Map<String, Object> tree(
            StructType struct,
            List<String> parent,
            Map<List<String>, Statistics<?>> columns,
            BiFunction<DataType, Statistics<?>, @Nullable Object> leaf) {
        var tree = new HashMap<String, Object>();
        for (StructField field : struct.fields()) {
            List<String> path =
                    Stream.concat(parent.stream(), Stream.of(field.name())).toList();
            Statistics<?> column = columns.get(path);
            Object value = field.dataType() instanceof StructType inner
                    ? tree(inner, path, columns, leaf)
                    : column == null ? null : leaf.apply(field.dataType(), column);
            if (value != null) {
                tree.put(field.name(), value);
            }
        }
        return tree;
    }

    private @Nullable Object bound(DataType type, Statistics<?> column, boolean isUpper) {
        if (!column.hasNonNullValue()) {
            return null;
        }
        Object value = isUpper ? column.genericGetMax() : column.genericGetMin();
        return switch (type) {
            case IntegralType _ -> value;
            // Parquet's order, like Spark's, has NaN last.
            case DoubleType _, FloatType _ -> Double.isFinite(((Number) value).doubleValue()) ? value : null;
            case DecimalType decimal ->
                new BigDecimal(
                        value instanceof Binary wide
                                ? new BigInteger(wide.getBytes())
                                : BigInteger.valueOf(((Number) value).longValue()),
                        decimal.scale());
            case DateType _ -> ifPlain(LocalDate.ofEpochDay((Integer) value), day -> day);
            // Delta cuts both bounds to the millisecond, and its readers allow for that.
            case TimestampType _ ->
                ifPlain(
                        Instant.ofEpochMilli(Math.floorDiv((Long) value, 1000)),
                        time -> LocalDate.ofInstant(time, ZoneOffset.UTC));
            case StringType _ -> text(UTF8String.fromBytes(((Binary) value).getBytes()), isUpper);
            default -> null;
        };
    }

    /** Readers differ on how the earliest and the latest years are spelt. */
    private static <T> @Nullable String ifPlain(T value, Function<T, LocalDate> day) {
        return day.apply(value).isBefore(FIRST_DAY) || day.apply(value).isAfter(LAST_DAY) ? null : value.toString();
    }

    private @Nullable String text(UTF8String value, boolean isUpper) {
        if (!value.isValid()) {
            return null;
        }
        return isUpper
                ? StatisticsCollection.truncateMaxStringAgg(longestText, value.toString())
                : value.substring(0, longestText).toString();
    }
}
