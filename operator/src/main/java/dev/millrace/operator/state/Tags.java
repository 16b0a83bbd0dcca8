package dev.millrace.operator.state;

import dev.millrace.crds.Json;
import dev.millrace.crds.validation.Location;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The labels that repeat a {@link Standing} on its control ConfigMap. By them a pipeline finds the few others that
 * concern it, in a cache or in the API server, without going through the fleet.
 */
public final class Tags {
    public static final String ROLLOUT = "millrace.dev/rollout";

    public static final String TRYING_DEFAULTS = "millrace.dev/trying-defaults";

    private static final String AT = "millrace.dev/checkpoint-at-";
    private static final String BELOW = "millrace.dev/checkpoint-below-";
    /** Folders that differ only further down share their tags, and are told apart when they are compared. */
    private static final int LEVELS = 8;

    private Tags() {}

    public static Map<String, String> of(Standing standing) {
        var labels = new TreeMap<String, String>();
        standing.checkpoints().forEach(checkpoint -> of(checkpoint).forEach(tag -> labels.put(tag, "")));
        if (standing.isAt(Move.Stage.MOVING)) {
            labels.put(ROLLOUT, "moving");
        } else if (standing.isAt(Move.Stage.FAILED)) {
            labels.put(ROLLOUT, "failed");
        }
        if (standing.adoption().isOnTrial()) {
            labels.put(TRYING_DEFAULTS, "");
        }
        return labels;
    }

    public static List<String> on(ConfigMap control) {
        return control.getMetadata().getLabels().keySet().stream()
                .filter(label -> Stream.of(ROLLOUT, TRYING_DEFAULTS, AT, BELOW).anyMatch(label::startsWith))
                .toList();
    }

    public static List<String> of(Location checkpoint) {
        List<String> folders = digests(checkpoint);
        return Stream.concat(
                        Stream.of(AT + folders.getLast()),
                        folders.stream().limit(folders.size() - 1).map(parent -> BELOW + parent))
                .toList();
    }

    /** Every checkpoint that overlaps this one has one of these. */
    public static List<String> ofOverlapping(Location checkpoint) {
        List<String> folders = digests(checkpoint);
        return Stream.concat(folders.stream().map(folder -> AT + folder), Stream.of(BELOW + folders.getLast()))
                .toList();
    }

    private static List<String> digests(Location checkpoint) {
        return checkpoint.lineage().stream().limit(LEVELS).map(Json::digest).toList();
    }
}
