package dev.millrace.job.spark;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CreateStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.catalyst.optimizer.NormalizeFloatingNumbers$;
import org.apache.spark.sql.catalyst.util.UnsafeRowUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Columns that are compared by their bytes, as keys and groups are. */
public final class Keys {
    private Keys() {}

    /** False where equal values can have different bytes, as maps and collated text can. */
    public static boolean canBe(DataType type) {
        return RowOrdering.isOrderable(type) && UnsafeRowUtils.isBinaryStable(type);
    }

    /** The column with one spelling for zero and one for NaN. */
    public static Formula normal(Column column) {
        return new Formula(column.name(), NormalizeFloatingNumbers$.MODULE$.normalize(Resolver.bound(column)));
    }

    /** Packs a row as these columns, then its normal key as a struct, then two ints for the caller to set. The result is valid until the next call. */
    public static Function<InternalRow, UnsafeRow> packer(List<Column> columns, List<Column> keys) {
        var parts = new ArrayList<Expression>();
        columns.forEach(column -> parts.add(Resolver.bound(column)));
        parts.add(CreateStruct.apply(
                Scala.seq(keys.stream().map(key -> normal(key).expression()).toList())));
        parts.addAll(Collections.nCopies(2, new Literal(0, DataTypes.IntegerType)));
        return UnsafeProjection.create(Scala.seq(parts))::apply;
    }

    /** Spark's order of rows that begin with these columns. Null is least. */
    public static Comparator<InternalRow> order(List<Column> columns) {
        return RowOrdering.createNaturalAscendingOrdering(
                Scala.seq(columns.stream().map(Column::type).toList()));
    }

    /** Where a key's state is kept. Checkpoints depend on it. */
    public static int partitionOf(UnsafeRow key, int partitions) {
        return Math.floorMod(key.hashCode(), partitions);
    }

    /** A hash that has nothing in common with {@link #partitionOf}. Nothing stored depends on it. */
    public static int hash(UnsafeRow key, long seed) {
        return (int) XXH64.hashUnsafeWords(key.getBaseObject(), key.getBaseOffset(), key.getSizeInBytes(), seed);
    }

    public static String describe(StructType columns, InternalRow key) {
        return IntStream.range(0, columns.size())
                .mapToObj(index -> {
                    StructField column = columns.fields()[index];
                    var value = new BoundReference(index, column.dataType(), true);
                    return column.name() + " = " + new Cast(value, DataTypes.StringType, Option.apply("UTC")).eval(key);
                })
                .collect(joining(", "));
    }
}
