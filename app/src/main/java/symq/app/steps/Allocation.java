package symq.app.steps;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.submit.HeldJob;
import symq.model.JobId;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.Outcome;
import symq.model.request.Request;
import symq.model.state.State;
import symq.spool.store.Ticker;

/** A job that is made for one {@code salloc} or {@code srun}, and is deleted if that goes before its relay has taken over. */
final class Allocation {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration START_POLL = Duration.ofMillis(4);
    private static final Duration BETWEEN_REVIVALS = Duration.ofSeconds(5);

    /** A job that finds room has been started by then, so one that has not is waiting. */
    private static final Duration TO_DECIDE = Duration.ofSeconds(1);

    /** To give up too soon is worse than to announce a wait too soon. */
    private static final Duration TO_DECIDE_UNDER_LOAD = Duration.ofSeconds(2);

    private static final String ANNOUNCED = "announced";

    /** @param stream that of the program which holds it open */
    record Running(LiveJob job, Path stream) {}

    private final Call call;
    private final HeldJob held;
    private final boolean forSalloc;
    private boolean announced;

    private Allocation(Call call, HeldJob held, boolean announced) {
        this.call = call;
        this.held = held;
        this.announced = announced;
        forSalloc = call.session().command().equals("salloc");
    }

    /** Submits it, unless the command is resuming. */
    static Allocation of(Call call, List<Setting> settings, String name, boolean attended) {
        var _ = call.patience();
        // Both are remembered, and cannot be asked of a caller who has gone.
        var _ = call.session().user();
        var _ = call.cluster().host();
        return call.session()
                .resumed()
                .map(token -> token.split(" ", -1))
                .map(words -> new Allocation(
                        call, new HeldJob(JobId.parse(words[0]).orElseThrow(), words[1]), words[2].equals(ANNOUNCED)))
                .orElseGet(() -> new Allocation(
                        call, HeldJob.submit(call.session(), call.cluster(), settings, name, attended), false));
    }

    String token() {
        return String.join(" ", held.id().toString(), held.key(), announced ? ANNOUNCED : "");
    }

    /** Waits for it to run, and then does this. It is deleted if either fails. */
    <T> T whenRunning(Function<Running, T> work) {
        try {
            call.session().resumeWith(token());
            T result = work.apply(await());
            call.session().flush();
            return result;
        } catch (RuntimeException failure) {
            if (!call.session().isMovingOn() && !call.cluster().state().hasFinished(held.id())) {
                var _ = call.cluster().ask(new Request.Delete(List.of(held.id()), false));
            }
            throw failure;
        }
    }

    private Running await() {
        Duration began = Ticker.SYSTEM.elapsed();
        for (Duration revived = began; ; call.session().flush()) {
            Duration now = Ticker.SYSTEM.elapsed();
            if (now.minus(revived).compareTo(BETWEEN_REVIVALS) >= 0) {
                revived = now;
                var _ = call.cluster().prepareToSubmit();
            }
            State state = call.cluster().state();
            if (state.hasFinished(held.id())) {
                throw ended();
            }
            Job job = state.job(held.id()).orElse(null);
            Attempt attempt = job == null ? null : job.attempt();
            if (job == null || attempt == null) {
                keepWaiting(job != null && job.phase(call.cluster().now()) != Job.Phase.QUEUED, job, now.minus(began));
                call.cluster().awaitChange(state, POLL);
                continue;
            }
            Optional<Path> stream = call.spool().tasks().streamOf(attempt.id(), held.key());
            if (stream.isPresent() && attempt.launched()) {
                if (announced) {
                    call.inform("job " + number() + " has been allocated resources");
                }
                return new Running(new LiveJob(state, job, attempt), stream.orElseThrow());
            }
            Ticker.SYSTEM.pause(now.minus(began).compareTo(TO_DECIDE) < 0 ? START_POLL : POLL.dividedBy(4));
        }
    }

    private void keepWaiting(boolean heldBack, @Nullable Job job, Duration waited) {
        Optional<Duration> patience = call.patience();
        if (patience.filter(most -> waited.compareTo(most) >= 0).isPresent()
                && (heldBack || waited.compareTo(TO_DECIDE_UNDER_LOAD) >= 0)) {
            throw Call.Ended.busy(
                    "Unable to allocate resources: Requested nodes are busy", forSalloc ? revoked() : null);
        }
        if (announced
                || patience.equals(Optional.of(Duration.ZERO))
                || (!heldBack && waited.compareTo(TO_DECIDE) < 0)) {
            return;
        }
        announced = true;
        if (job != null && !job.holds().isEmpty()) {
            call.inform("Job is in held state, pending scheduler release");
        }
        if (forSalloc) {
            call.inform("Pending job allocation " + number());
        }
        call.inform("job " + number() + " queued and waiting for resources");
        call.session().resumeWith(token());
    }

    private Failure ended() {
        Optional<Outcome> outcome = call.cluster().finished(held.id()).map(Job::outcome);
        boolean cancelled = outcome.flatMap(Outcome::deletedBy).isPresent();
        if (cancelled) {
            call.inform("Job has been cancelled");
        }
        if (forSalloc) {
            call.inform(revoked());
        }
        return new Failure(
                Failure.GENERAL,
                HeldJob.refusal(call.session())
                        + "Job/step already completing or completed"
                        + (cancelled ? "" : ": the job ended before it began; tracejob " + number() + " says why"));
    }

    private String revoked() {
        return "Job allocation " + number() + " has been revoked.";
    }

    private long number() {
        return held.id().number();
    }
}
