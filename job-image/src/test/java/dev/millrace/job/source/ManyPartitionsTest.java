package dev.millrace.job.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.job.Rig;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManyPartitionsTest {
    @Test
    void recordsThatWereFetchedAheadAndDroppedAreReadOnceInTheirOwnBatch(@TempDir Path folder) {
        var rig = new Rig(folder, 40);
        List<String> records = IntStream.range(0, 800)
                .mapToObj(number -> "{\"id\":" + number + "}")
                .toList();
        rig.send(records.toArray(String[]::new));

        rig.once("""
                parse: {json: {schema: id INT}}
                trigger: 1ms
                sizing: {maxOffsetsPerTrigger: 200}
                sinks: [{name: lake, delta: {path: $folder/lake}}]
                """);

        assertThat(rig.rows("lake", "to_json(struct(id))")).containsExactlyInAnyOrderElementsOf(records);
    }
}
