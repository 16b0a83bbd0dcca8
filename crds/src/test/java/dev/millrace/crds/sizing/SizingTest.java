package dev.millrace.crds.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.crds.Samples;
import dev.millrace.crds.status.Sizing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizingTest {
    @Test
    void theDriversCoresAreTheSlotsWhenThereAreNoExecutors() {
        Sizing sizing = BatchSizing.of(Samples.spec());

        assertThat(sizing.coalesceWidth()).isEqualTo(2);
        assertThat(sizing.maxOffsetsPerTrigger()).isEqualTo(400_000);
    }

    @Test
    void theCapIsSlotsTimesRateTimesTrigger() {
        Sizing sizing = BatchSizing.of(Samples.spec(
                "trigger: 1s500ms", "executors: {count: 3, cores: 4}", "sizing: {recordsPerCoreSecond: 1000}"));

        assertThat(sizing)
                .isEqualTo(
                        new Sizing(
                                12,
                                18_000,
                                null,
                                "3 executors x 4 cores = 12 slots; one task for each slot; 12 slots x 1000 records per core-second x 1s500ms trigger = 18000 records a batch"));
    }

    @Test
    void pinnedValuesWin() {
        Sizing sizing = BatchSizing.of(Samples.spec("sizing: {coalesceWidth: 5, maxOffsetsPerTrigger: 70}"));

        assertThat(sizing)
                .isEqualTo(
                        new Sizing(5, 70, null, "the driver x 2 cores = 2 slots; width pinned at 5; cap pinned at 70"));
    }

    @Test
    void statePartitionsFollowTheSlotsUntilACheckpointHasItsOwn() {
        var spec = Samples.spec(
                "executors: {count: 3, cores: 4}", "eventTime: {column: ts}", "deduplicate: {keys: [id], within: 1h}");

        assertThat(BatchSizing.of(spec).statePartitions()).isEqualTo(12);
        assertThat(BatchSizing.of(spec, 4, spec.firstExecutors()).statePartitions())
                .isEqualTo(4);
        assertThat(BatchSizing.of(spec, 4, spec.firstExecutors()).basis())
                .endsWith("4 state partitions, as when the checkpoint was made");
    }

    @ParameterizedTest
    @CsvSource({"1000,48", "2048,192", "8192,768"})
    void theStateTakesItsMemoryFromTheOverhead(long pod, long state) {
        assertThat(new PodSize(1, pod).stateMiB()).isEqualTo(state);
    }

    @Test
    void aDriverThatDoesTheWorkHasTheExecutorsCoresAndTheLargerMemory() {
        assertThat(PodSize.ofDriver(Samples.spec("executors: {cores: 3, memory: 1Gi}")))
                .isEqualTo(new PodSize(3, 1024));
        assertThat(PodSize.ofDriver(Samples.spec("executors: {memory: 1Gi}", "driver: {memory: 3Gi}")))
                .isEqualTo(new PodSize(2, 3072));
        assertThat(PodSize.ofDriver(Samples.spec("executors: {count: 1, memory: 8Gi}")))
                .isEqualTo(new PodSize(1, 2048));
    }

    @ParameterizedTest
    @CsvSource({"1000,488", "2048,1024", "8192,6400"})
    void theHeapLeavesRoomInThePod(long pod, long heap) {
        assertThat(new PodSize(1, pod).heapMiB()).isEqualTo(heap);
    }
}
