package dev.millrace.operator.state;

import dev.millrace.crds.report.DriverReport;
import dev.millrace.crds.report.Trouble;
import dev.millrace.crds.status.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What polling a driver has shown. An operator restart loses it, which only puts its deadlines back.
 *
 * @param report the latest answer, if there ever was one
 * @param answeredAt when that came, or else when polling began
 * @param advancedAt when the driver last had nothing to do, a reason to wait, or a new phase or batch
 * @param troubleChangedAt when the cause of its trouble last came, went or became another
 */
public record Sighting(
        @Nullable DriverReport report, Instant answeredAt, Instant advancedAt, Instant troubleChangedAt) {
    /** After this, a driver is not about to answer, and that is news. */
    public static final Duration SILENCE = Duration.ofSeconds(30);

    public static Sighting none(Instant now) {
        return new Sighting(null, now, now, now);
    }

    public boolean isSilent(Instant now) {
        return now.isAfter(answeredAt.plus(SILENCE));
    }

    public Sighting answered(DriverReport latest, Instant now) {
        Progress progress = latest.progress();
        boolean isIdle = latest.phase() == DriverReport.Phase.RUNNING && (progress == null || progress.lag() == 0);
        boolean advanced = report == null || report.phase() != latest.phase() || batchOf(report) != batchOf(latest);
        return new Sighting(
                latest,
                now,
                isIdle || advanced || latest.trouble() != null ? now : advancedAt,
                causeOf(report).equals(causeOf(latest)) ? troubleChangedAt : now);
    }

    private static Optional<Trouble.Cause> causeOf(@Nullable DriverReport report) {
        return Optional.ofNullable(report).map(DriverReport::trouble).map(Trouble::cause);
    }

    private static long batchOf(DriverReport report) {
        return report.progress() == null ? -1 : report.progress().batchId();
    }
}
