package dev.millrace.job.run;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.crds.report.Trouble;
import dev.millrace.crds.spec.Aggregate;
import dev.millrace.crds.spec.Durations;
import dev.millrace.crds.spec.Sink;
import dev.millrace.crds.status.RecordCounts;
import dev.millrace.job.batch.Batch;
import dev.millrace.job.batch.Supervisor;
import dev.millrace.job.checkpoint.BatchPlan;
import dev.millrace.job.checkpoint.BatchResult;
import dev.millrace.job.checkpoint.StateMark;
import dev.millrace.job.eventtime.Times;
import dev.millrace.job.replay.Redelivery;
import dev.millrace.job.replay.ReplayInput;
import dev.millrace.job.source.Input;
import dev.millrace.job.source.KafkaInput;
import dev.millrace.job.source.Position;
import dev.millrace.job.trouble.TroubleException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Planning a batch and running it, with trouble that can pass waited out. */
final class BatchSteps {
    private final String run = UUID.randomUUID().toString();
    private final Job job;
    private final BatchPlanner planner;
    private final Retries retries;
    private final Replays replays;
    private final Cadence cadence;

    private boolean hasPlanned;
    private long toldOf = -1;

    BatchSteps(Job job, boolean once) {
        this.job = job;
        retries = new Retries(job.monitor, job.gate, !once, job.lease::checkHeld);
        replays = new Replays(job, once);

        planner = new BatchPlanner(job, retries, replays, this::inputOf, once);
        cadence = new Cadence(once ? Duration.ZERO : Durations.parse(job.spec.trigger()), job.gate);
    }

    /** Waits for the next batch's turn. Empty when there is nothing to do, or a stop is asked for. */
    Optional<BatchPlan> plan(@Nullable BatchPlan previous, BatchResult before) {
        hasPlanned = true;
        if (previous != null) {
            job.governor.startFrom(previous.source(), before);
            job.governor.committed();
        }
        // While nothing comes, the watch keeps its own time.
        if (previous != null && previous.batchId() != toldOf) {
            toldOf = previous.batchId();
            job.watch.wake();
        }
        cadence.awaitTurn();
        retries.forgetWaits();
        job.governor.settle();
        return planner.after(previous, before.state());
    }

    BatchResult run(BatchPlan plan, BatchResult before) {
        job.governor.startFrom(plan.source().unread(), before);
        String request = plan.replay();
        if (request == null) {
            return run(plan, before, inputOf(plan.source()));
        }
        Redelivery work = retries.orThrow(() -> replays.journal().work(request));
        try (var input = ReplayInput.of(job.session, work)) {
            BatchResult result = run(plan, before, input);
            return retries.orThrow(() -> {
                replays.journal().done(request, work);
                return result;
            });
        }
    }

    private Input inputOf(Position position) {
        int skipLostData = position.skipLostData();
        return new KafkaInput(
                job.source, run, skipLostData, job.spec.source().kafka().skipLostData() > skipLostData);
    }

    private BatchResult run(BatchPlan plan, BatchResult before, Input input) {
        Long mark = hasPlanned ? plan.idleMarkMicros() : markOfSecondTry(plan);
        long start = System.nanoTime();
        Batch.Outcome outcome = retries.orThrow(() -> {
            job.lease.checkHeld();
            var batch = new Batch(plan, before.state(), input, job.lookups.of(plan.lookups(), Instant.now()), mark);
            return job.pipeline.run(batch, supervisorOf(plan));
        });
        long millis = Duration.ofNanos(System.nanoTime() - start).toMillis();

        // A pinned cap is also a limit on the rate. A batch that a crash left over takes nobody's turn.
        long whole = cadence.ran(!hasPlanned || (planner.lag() > 0 && !job.governor.isPinned()));
        job.governor.ran(plan.source(), outcome, whole, hasPlanned && plan.replay() == null && !retries.hasWaited());

        RecordCounts counts = outcome.counts();
        List<String> sinks = job.spec.sinks().stream().map(Sink::name).toList();
        var result = new BatchResult(
                BatchResult.VERSION,
                plan.batchId(),
                millis,
                before.records().plus(counts).forSinks(sinks),
                outcome.state(),
                job.governor.pace());
        long period = cadence.periodMillis(whole);
        job.monitor.reached(result, counts, Math.ceilDiv(counts.read() * 1000, period), planner.lag());
        return result;
    }

    /** A table that has the batch skips it, so a second try must close the windows that the first did, and no others. */
    private @Nullable Long markOfSecondTry(BatchPlan plan) {
        Aggregate aggregate = job.spec.aggregate();
        if (aggregate == null) {
            return plan.idleMarkMicros();
        }
        boolean hasSessions = Optional.ofNullable(aggregate.window())
                .map(Aggregate.Window::sessionGap)
                .isPresent();
        // Which sessions a mark closes depends on the rows that are accepted, and no fingerprint guards a first batch.
        if ((hasSessions || plan.batchId() == 0)
                && !job.revision().equals(plan.revision())
                && retries.orThrow(() -> job.pipeline.isPartlyWritten(plan))) {
            throw new TroubleException(
                    Trouble.Cause.INCOMPATIBLE_CHANGE,
                    "Batch " + plan.batchId()
                            + " was cut short after a table had taken it, and this edit could close other windows."
                            + " Revert the edit until that batch has committed, then apply it again");
        }
        return retries.orThrow(() -> job.checkpoint.markOf(plan)).orElse(plan.idleMarkMicros());
    }

    private Supervisor supervisorOf(BatchPlan plan) {
        return new Supervisor() {
            @Override
            public void prepared(StateMark state) {
                if (job.spec.aggregate() != null) {
                    job.checkpoint.writeMark(plan, requireNonNullElse(state.markMicros(), Times.NEVER));
                }
            }

            @Override
            public void beforeWrite() {
                job.lease.checkHeld();
            }

            @Override
            public boolean tryAgain(Exception failure) {
                return retries.waitOut(failure);
            }
        };
    }
}
