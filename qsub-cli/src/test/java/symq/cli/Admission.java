package symq.cli;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import symq.model.Event;
import symq.model.State;
import symq.model.User;
import symq.model.job.Chunk;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.job.JobSpec;
import symq.model.job.Outcome;
import symq.model.job.Resources;
import symq.model.job.Usage;
import symq.model.request.Answer;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.site.QueueSpec;
import symq.model.text.Sizes;
import symq.model.text.Times;

/** Just enough of the cluster's rules for the commands to have something to report. */
final class Admission {
    record Decision(List<? extends Event> events, Answer answer) {}

    private Admission() {}

    static Decision decide(State state, User sender, Request request) {
        return switch (request) {
            case Request.Submit submit -> submit(state, sender, submit);
            case Request.Delete delete ->
                done(delete.jobs().stream()
                        .map(id -> new Event.Finished(id, new Outcome(null, Usage.NONE, "deleted"))));
            case Request.AddHolds add ->
                done(add.jobs().stream().map(id -> new Event.HoldsChanged(id, add.holds(), "ann")));
            case Request.ReleaseHolds release ->
                done(release.jobs().stream()
                        .map(id -> new Event.HoldsChanged(
                                id,
                                state.job(id).orElseThrow().holds().stream()
                                        .filter(hold -> !release.holds().contains(hold))
                                        .toList(),
                                "ann")));
            case Request.Signal signal ->
                signal(state.job(signal.jobs().getFirst()).orElseThrow(), signal.signal());
            case Request.SetOffline offline ->
                done(Stream.of(new Event.OfflineChanged(offline.host(), offline.reason(), "ann")));
            default -> throw new IllegalArgumentException("no command sends " + request);
        };
    }

    private static Decision submit(State state, User sender, Request.Submit submit) {
        String name = requireNonNullElse(submit.spec().queue(), "workq");
        QueueSpec queue = state.site().queue(name).orElse(null);
        if (queue == null) {
            return refused(Refusal.of(Refusal.Code.UNKNOWN_QUEUE, name + "; the queues are: short, workq"));
        }
        Resources asked = submit.spec().resources();
        Duration walltime = asked.walltime() == null ? queue.maxWalltime() : asked.walltime();
        if (queue.maxWalltime() != null && walltime.compareTo(queue.maxWalltime()) > 0) {
            return overLimit("walltime=" + Times.format(walltime), Times.format(queue.maxWalltime()));
        }
        for (Chunk chunk : asked.chunks()) {
            if (chunk.processors() > 8) {
                return overLimit("ncpus=" + chunk.processors(), "8");
            }
            if (chunk.memoryBytes() > 16L << 30) {
                return overLimit("mem=" + Sizes.format(chunk.memoryBytes()), "16gb");
            }
        }
        JobId id = JobId.of(state.nextJobNumber());
        JobSpec spec = submit.spec().admitted(name, asked.with(asked.chunks(), walltime));
        return new Decision(
                List.of(new Event.Submitted(id, sender, spec, submit.payload(), submit.held())),
                new Answer(id, List.of()));
    }

    private static Decision signal(Job job, int signal) {
        return job.attempt() == null
                ? refused(new Refusal(Refusal.Code.BAD_STATE, job.id(), ""))
                : done(Stream.of(new Event.Signalled(job.attempt().id(), signal, "ann")));
    }

    private static Decision overLimit(String asked, String limit) {
        return refused(Refusal.of(Refusal.Code.OVER_LIMIT, asked + ", but the most is " + limit));
    }

    private static Decision refused(Refusal refusal) {
        return new Decision(List.of(), Answer.refused(refusal));
    }

    private static Decision done(Stream<? extends Event> events) {
        return new Decision(events.toList(), Answer.DONE);
    }
}
