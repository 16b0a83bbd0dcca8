package dev.millrace.operator.act;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.LinkedHashSet;
import java.util.SequencedSet;

/** The versions that writes have just replaced. A cache may show one a moment longer, and a write on it would be refused. */
final class Replaced {
    private static final int REMEMBERED = 1000;

    private final SequencedSet<String> versions = new LinkedHashSet<>();

    synchronized void note(HasMetadata before, HasMetadata written) {
        // The API server keeps the version where it finds nothing changed.
        if (!versionOf(before).equals(versionOf(written))
                && versions.add(versionOf(before))
                && versions.size() > REMEMBERED) {
            versions.removeFirst();
        }
    }

    synchronized boolean has(HasMetadata object) {
        return versions.contains(versionOf(object));
    }

    private static String versionOf(HasMetadata object) {
        return object.getMetadata().getResourceVersion();
    }
}
