package dev.millrace.job.spark;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.MapPartitionsRDD;
import scala.Function2;
import scala.Function3;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/**
 * The operations that every batch needs. Spark's own wrap a function in a Scala closure, and to clean that closure each
 * call unzips and parses class files, which takes milliseconds.
 */
public final class Rdds {
    private Rdds() {}

    /** What a task does with each item. */
    public interface Work<T, U> extends Function<T, U>, Serializable {}

    public static <T, U> JavaRDD<U> map(JavaRDD<T> input, Work<T, U> work) {
        return flatMap(input, item -> List.of(work.apply(item)).iterator());
    }

    public static <T, U> JavaRDD<U> flatMap(JavaRDD<T> input, Work<T, Iterator<U>> work) {
        return derived(input, new Flattening<>(work));
    }

    public static <T, U> JavaRDD<U> mapPartitions(JavaRDD<T> input, Work<Iterator<T>, Iterator<U>> work) {
        return derived(input, new Whole<>(work));
    }

    private static <T, U> JavaRDD<U> derived(JavaRDD<T> input, Step<T, U> step) {
        return new MapPartitionsRDD<U, T>(input.rdd(), step, false, false, false, false, anyClass(), input.classTag())
                .toJavaRDD();
    }

    /** Runs a job, and gives the items that are wanted, in order of partition. */
    @SuppressWarnings("unchecked") // Scala's generic arrays are plain objects to Java.
    public static <T> List<T> collect(JavaRDD<T> input, Work<T, Boolean> wanted) {
        var parts = (Object[]) input.context().runJob(input.rdd(), new Gathering<>(wanted), anyClass());
        return Stream.of(parts).flatMap(part -> ((List<T>) part).stream()).toList();
    }

    private static <T> ClassTag<T> anyClass() {
        return ClassTag$.MODULE$.apply(Object.class);
    }

    private interface Step<T, U>
            extends Function3<TaskContext, Object, scala.collection.Iterator<T>, scala.collection.Iterator<U>>,
                    Serializable {}

    private record Whole<T, U>(Work<Iterator<T>, Iterator<U>> work) implements Step<T, U> {
        @Override
        public scala.collection.Iterator<U> apply(
                TaskContext task, Object partition, scala.collection.Iterator<T> items) {
            return CollectionConverters.asScala(work.apply(CollectionConverters.asJava(items)));
        }
    }

    private record Flattening<T, U>(Work<T, Iterator<U>> work) implements Step<T, U> {
        @Override
        public scala.collection.Iterator<U> apply(
                TaskContext task, Object partition, scala.collection.Iterator<T> items) {
            return items.flatMap(item -> CollectionConverters.asScala(work.apply(item)));
        }
    }

    private record Gathering<T>(Work<T, Boolean> wanted)
            implements Function2<TaskContext, scala.collection.Iterator<T>, List<T>>, Serializable {
        @Override
        public List<T> apply(TaskContext task, scala.collection.Iterator<T> items) {
            var found = new ArrayList<T>();
            while (items.hasNext()) {
                T item = items.next();
                if (wanted.apply(item)) {
                    found.add(item);
                }
            }
            return found;
        }
    }
}
