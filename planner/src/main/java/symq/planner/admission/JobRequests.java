package symq.planner.admission;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import symq.model.Draft;
import symq.model.Event;
import symq.model.Limits;
import symq.model.State;
import symq.model.User;
import symq.model.job.Attempt;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.job.Outcome;
import symq.model.job.Usage;
import symq.model.request.Answer;
import symq.model.request.Decision;
import symq.model.request.Refusal;

/** Decides one request about existing jobs. A refusal for one job does not stop the others. */
final class JobRequests {
    private static final int HIGHEST_SIGNAL = 64;

    private final Draft draft;
    private final User sender;
    private final List<Refusal> refusals = new ArrayList<>();

    JobRequests(State state, User sender) {
        this.draft = new Draft(state);
        this.sender = sender;
    }

    Decision delete(List<JobId> ids, boolean force) {
        return forEach(ids, job -> {
            Attempt attempt = job.attempt();
            if (attempt == null) {
                draft.add(new Event.Finished(job.id(), new Outcome(null, Usage.NONE, "deleted by " + sender.name())));
                return;
            }
            Attempt.Stop stop = attempt.stop();
            if (stop == null || stop.cause() != Attempt.Cause.DELETED) {
                draft.add(new Event.Stopped(attempt.id(), new Attempt.Stop(Attempt.Cause.DELETED, sender.name())));
            }
            Settlement.settle(draft, job.id(), force);
        });
    }

    Decision changeHolds(List<JobId> ids, List<Hold> holds, boolean add) {
        if (holds.stream().anyMatch(hold -> hold != Hold.USER) && !Admission.isOperator(draft.state(), sender)) {
            return Decision.refused(Refusal.Code.UNAUTHORIZED, "only operators set or release holds other than u");
        }
        return forEach(ids, job -> {
            List<Hold> after = Stream.of(Hold.values())
                    .filter(hold -> holds.contains(hold) ? add : job.holds().contains(hold))
                    .toList();
            if (!after.equals(job.holds())) {
                draft.add(new Event.HoldsChanged(job.id(), after, sender.name()));
            }
        });
    }

    Decision signal(List<JobId> ids, int signal) {
        if (signal < 0 || signal > HIGHEST_SIGNAL) {
            return Decision.refused(Refusal.Code.ILLEGAL_VALUE, "there is no signal " + signal);
        }
        return forEach(ids, job -> {
            Attempt attempt = job.attempt();
            if (attempt == null || attempt.stranded() || attempt.ending() || !attempt.launched()) {
                refusals.add(new Refusal(Refusal.Code.BAD_STATE, job.id(), ""));
            } else if (attempt.signals().size() >= Limits.SIGNALS_PER_ATTEMPT) {
                refusals.add(new Refusal(
                        Refusal.Code.BAD_STATE,
                        job.id(),
                        "a run takes " + Limits.SIGNALS_PER_ATTEMPT + " signals at most; qdel still ends it"));
            } else if (signal != 0) {
                draft.add(new Event.Signalled(attempt.id(), signal, sender.name()));
            }
        });
    }

    private Decision forEach(List<JobId> ids, Consumer<Job> action) {
        if (ids.size() > Limits.JOBS_PER_REQUEST) {
            return Decision.refused(
                    Refusal.Code.ILLEGAL_VALUE, "one command takes " + Limits.JOBS_PER_REQUEST + " jobs at most");
        }
        for (JobId id : new LinkedHashSet<>(ids)) {
            State state = draft.state();
            Job job = state.job(id).orElse(null);
            if (job == null) {
                refusals.add(new Refusal(
                        state.hasFinished(id) ? Refusal.Code.JOB_FINISHED : Refusal.Code.UNKNOWN_JOB, id, ""));
            } else if (job.owner().uid() != sender.uid() && !Admission.isOperator(state, sender)) {
                refusals.add(new Refusal(Refusal.Code.UNAUTHORIZED, id, ""));
            } else {
                action.accept(job);
            }
        }
        return new Decision(draft.events(), new Answer(null, List.copyOf(refusals)));
    }
}
