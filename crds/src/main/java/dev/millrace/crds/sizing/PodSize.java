package dev.millrace.crds.sizing;

import dev.millrace.crds.spec.Memory;
import dev.millrace.crds.spec.PipelineSpec;

/** The cores and memory of one pod, and the heap that fits in it. */
public record PodSize(int cores, long memoryMiB) {
    /** Class metadata, compiled code, thread stacks and the allocator's spare memory come to this in a JVM that has long written to Delta. */
    private static final long JVM_MIB = 768;

    /** The smallest pods cannot spare that beside the least heap that Spark starts with. */
    private static final long LEAST_OVERHEAD_MIB = 512;

    private static final long LEAST_STATE_MIB = 48;

    public static PodSize ofDriver(PipelineSpec spec) {
        if (spec.firstExecutors() > 0) {
            return new PodSize(1, Memory.largest(spec.driver().memory()));
        }
        return new PodSize(
                spec.executors().cores(),
                Memory.largest(spec.driver().memory(), spec.executors().memory()));
    }

    public static PodSize ofExecutor(PipelineSpec spec) {
        return new PodSize(
                spec.executors().cores(), Memory.largest(spec.executors().memory()));
    }

    /** Whichever pod runs the tasks. */
    public static PodSize ofWorker(PipelineSpec spec) {
        return spec.firstExecutors() == 0 ? ofDriver(spec) : ofExecutor(spec);
    }

    public long overheadMiB() {
        return Math.max(LEAST_OVERHEAD_MIB, Math.min(memoryMiB / 2, JVM_MIB + memoryMiB / 8));
    }

    /** RocksDB's caches and write buffers: most of the overhead that the JVM leaves, as its limit is not strict. */
    public long stateMiB() {
        return Math.max(LEAST_STATE_MIB, (overheadMiB() - JVM_MIB) * 3 / 4);
    }

    public long heapMiB() {
        return memoryMiB - overheadMiB();
    }
}
