package dev.millrace.operator;

import dev.millrace.crds.StreamingPipeline;
import dev.millrace.operator.act.Actor;
import dev.millrace.operator.act.ApiErrors;
import dev.millrace.operator.decide.Action;
import dev.millrace.operator.decide.Decision;
import dev.millrace.operator.observe.FleetObserver;
import dev.millrace.operator.observe.Observer;
import dev.millrace.operator.observe.Takings;
import dev.millrace.operator.state.Observation;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/** One look at a pipeline: it decides and acts until there is nothing to do. A cache is good enough to find that. */
final class Turn {
    /** More steps than this wait their turn behind the other pipelines. */
    private static final int MOST_STEPS = 12;

    private final Observer observer;
    private final FleetObserver fleet;
    private final Actor actor;
    private final Takings takings;
    private final Set<Action.Source> live = EnumSet.noneOf(Action.Source.class);
    private Observation seen;

    Turn(StreamingPipeline pipeline, Observer observer, FleetObserver fleet, Actor actor, Takings takings) {
        this.observer = observer;
        this.fleet = fleet;
        this.actor = actor;
        this.takings = takings;
        seen = observer.cached(pipeline);
    }

    Observation seen() {
        return seen;
    }

    void readLive() {
        seen = observer.live(seen.pipeline());
        live.addAll(EnumSet.allOf(Action.Source.class));
    }

    /** Empty where it was cut short. */
    Optional<Action.Wait> play() {
        for (int step = 0; step < MOST_STEPS; step++) {
            Instant now = Instant.now();
            Action action = Decision.next(seen, now);
            if (action instanceof Action.Wait wait) {
                return Optional.of(wait);
            } else if (live.containsAll(action.needsLive())) {
                attempt(action, now).ifPresentOrElse(changed -> seen = changed, this::readLive);
            } else if (action.needsLive().contains(Action.Source.CONFIG_MAPS)
                    && !live.contains(Action.Source.CONFIG_MAPS)) {
                readLive();
            } else {
                seen = observer.withLivePods(seen);
                live.add(Action.Source.PODS);
            }
        }
        return Optional.empty();
    }

    /** Empty where it takes another look. */
    private Optional<Observation> attempt(Action action, Instant now) {
        try {
            return action.isContested() ? contend(action, now) : perform(action, seen, now);
        } catch (KubernetesClientException e) {
            boolean wasStale = ApiErrors.isConflict(e) || e.getCode() == HttpURLConnection.HTTP_NOT_FOUND;
            if (wasStale && !live.contains(Action.Source.CONFIG_MAPS)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Where another pipeline came first, it does nothing but show that. */
    private Optional<Observation> contend(Action action, Instant now) {
        synchronized (takings) {
            Observation latest = seen.among(fleet.live(seen.pipeline(), seen.control(), takings));
            if (!action.equals(Decision.next(latest, now))) {
                return Optional.of(latest);
            }
            Optional<Observation> changed = perform(action, latest, now);
            changed.map(taken -> taken.control().configMap()).ifPresent(takings::add);
            return changed;
        }
    }

    /** Every action writes the ledger or is followed by a live read, so the ledger is then known to be the latest. */
    private Optional<Observation> perform(Action action, Observation basis, Instant now) {
        Optional<Observation> changed = actor.perform(action, basis, now);
        live.add(Action.Source.CONFIG_MAPS);
        return changed;
    }
}
