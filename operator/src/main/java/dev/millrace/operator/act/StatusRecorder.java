package dev.millrace.operator.act;

import dev.millrace.crds.StreamingPipeline;
import dev.millrace.crds.status.PipelineStatus;
import dev.millrace.operator.decide.Reason;
import dev.millrace.operator.state.Observation;
import dev.millrace.operator.status.Findings;
import dev.millrace.operator.status.Statuses;
import dev.millrace.operator.status.Verdict;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.List;

/** Writes a pipeline's status when there is news, with an event for each change of state. */
public final class StatusRecorder {
    private final KubernetesClient client;
    private final Events events;

    private final Replaced replaced = new Replaced();

    public StatusRecorder(KubernetesClient client, Events events) {
        this.client = client;
        this.events = events;
    }

    /** Returns whether the status is right now. */
    public boolean record(Observation seen, Verdict verdict) {
        // After an operator restart the old status stands until each driver has been asked.

        if (!seen.sightings().keySet().containsAll(seen.addresses().keySet()) || replaced.has(seen.pipeline())) {
            return false;
        }
        StreamingPipeline pipeline = seen.pipeline();
        PipelineStatus before = pipeline.getStatus();
        PipelineStatus status = Statuses.of(seen, verdict, Instant.now());
        if (status.equals(before)) {
            return true;
        }
        pipeline.setStatus(status);
        try {
            replaced.note(pipeline, client.resource(pipeline).updateStatus());
        } catch (KubernetesClientException e) {
            if (ApiErrors.isConflict(e)) {
                return false;
            }
            throw e;
        }
        Reason reason = verdict.reason();
        // The event of its first driver says as much.
        if (!reason.word().equals(before == null ? Reason.STARTING.word() : before.state())) {
            events.publish(pipeline, reason.isTrouble(), reason.word(), verdict.message());
        }
        Findings.news(before == null ? List.of() : before.conditions(), status.conditions())
                .forEach(
                        news -> events.publish(pipeline, news.status().equals("False"), news.reason(), news.message()));
        return true;
    }
}
