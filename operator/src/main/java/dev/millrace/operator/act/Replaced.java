package dev.millrace.operator.act;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;

/** The versions that writes have just replaced. A cache may show one a moment longer, and a write on it would be refused. */
final class Replaced {
    /** A watch that lags by more has stalled, and is not waited for. */
    private static final Duration MOMENT = Duration.ofSeconds(3);

    private final Cache<String, Boolean> versions = Caffeine.newBuilder()
            .expireAfterWrite(MOMENT)
            .executor(Runnable::run)
            .build();

    void note(HasMetadata before, HasMetadata written) {
        // The API server keeps the version where it finds nothing changed.
        if (!versionOf(before).equals(versionOf(written))) {
            versions.put(versionOf(before), true);
        }
    }

    boolean has(HasMetadata object) {
        return versions.getIfPresent(versionOf(object)) != null;
    }

    private static String versionOf(HasMetadata object) {
        return object.getMetadata().getResourceVersion();
    }
}
