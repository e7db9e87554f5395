package symq.planner.admission;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.Attempt;
import symq.model.job.Cause;
import symq.model.job.Dependency;
import symq.model.job.Hold;
import symq.model.job.Indices;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.job.Outcome;
import symq.model.job.PartEnd;
import symq.model.job.Signals;
import symq.model.request.Alteration;
import symq.model.request.Answer;
import symq.model.request.Change;
import symq.model.request.Refusal;
import symq.model.resource.Ranks;
import symq.model.state.Decision;
import symq.model.state.Draft;
import symq.model.state.State;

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
        var unstarted = new TreeMap<JobId, IntStream.Builder>();
        Decision others = forEach(ids, job -> {
            if (job.id().isArray()) {
                deleteTasks(job, job.indices(), force);
            } else if (draft.state().job(job.id()).isEmpty()) {
                unstarted
                        .computeIfAbsent(job.id().array(), _ -> IntStream.builder())
                        .add(job.id().index());
            } else {
                delete(job, force);
            }
        });
        // Each drop costs as much as the array has ranges, so an array's tasks go together.
        unstarted.forEach((id, tasks) ->
                draft.state().job(id).ifPresent(array -> deleteTasks(array, Indices.of(tasks.build()), force)));
        return unstarted.isEmpty() ? others : decision();
    }

    Decision deleteTasks(JobId array, Indices tasks, boolean force) {
        if (!array.isArray() || !tasks.sound() || !tasks.quickToSiftBy()) {
            return Decision.refused(Refusal.Code.ILLEGAL_VALUE, "the range of tasks is out of bounds");
        }
        return forEach(List.of(array), job -> deleteTasks(job, tasks, force));
    }

    private void deleteTasks(Job array, Indices tasks, boolean force) {
        Indices unstarted = requireNonNull(array.tasks()).unstarted();
        Indices left = unstarted.minus(tasks);
        if (left.runs().size() > Math.max(Limits.ARRAY_RANGES, unstarted.runs().size())) {
            refuse(
                    Refusal.Code.ILLEGAL_VALUE,
                    array,
                    "that would leave it in more than " + Limits.ARRAY_RANGES
                            + " pieces; delete whole ranges, or have the script skip those tasks");
            return;
        }
        if (left.size() < unstarted.size()) {
            draft.add(new Event.TasksDropped(array.id(), tasks, sender.name()));
        }
        for (Job task : draft.state().liveTasks(array.id())) {
            if (tasks.has(task.id().index())) {
                delete(task, force);
            }
        }
    }

    private void delete(Job job, boolean force) {
        Attempt attempt = job.attempt();
        if (attempt == null) {
            draft.add(new Event.Finished(job.id(), Outcome.notRun(new Cause.Deleted(sender.name()))));
            return;
        }
        stop(attempt, Attempt.Cause.DELETED, force);
    }

    /** Whoever forces another's stop answers for it from then on. */
    private void stop(Attempt attempt, Attempt.Cause cause, boolean force) {
        var stop = new Attempt.Stop(cause, sender.name(), force);
        Attempt.Stop earlier = attempt.stop();
        if (earlier == null || earlier.cause() != cause || (force && !earlier.equals(stop))) {
            draft.add(new Event.Stopped(attempt.id(), stop));
        }
        Settlement.settle(draft, attempt.id().job());
    }

    Decision changeHolds(List<JobId> ids, List<Hold> holds, boolean add) {
        if (holds.stream().anyMatch(hold -> hold != Hold.USER) && !Admission.isOperator(draft.state(), sender)) {
            return Decision.refused(Refusal.Code.UNAUTHORIZED, "only operators set or release holds other than u");
        }
        return forEach(ids, job -> {
            List<Hold> after = Stream.of(Hold.values())
                    .filter(hold -> holds.contains(hold) ? add : job.holds().contains(hold))
                    .toList();
            if (job.id().isTask()) {
                refuse(
                        Refusal.Code.BAD_STATE,
                        job,
                        "holds are on the whole array, " + job.id().array());
            } else {
                setHolds(job, after);
                if (!add && holds.contains(Hold.USER)) {
                    liftStalledConditions(job);
                }
            }
        });
    }

    private void liftStalledConditions(Job job) {
        List<Dependency> open = job.waits().open();
        List<Dependency> left =
                open.stream().filter(each -> !draft.state().isStalled(each)).toList();
        if (left.size() < open.size()) {
            draft.add(new Event.Altered(job.id(), job.spec(), left, sender.name()));
        }
    }

    private void setHolds(Job job, List<Hold> holds) {
        if (!holds.equals(job.holds())) {
            draft.add(new Event.HoldsChanged(job.id(), holds, sender.name()));
            // These may have to run again.
            draft.state()
                    .liveTasks(job.id())
                    .forEach(task -> draft.add(new Event.HoldsChanged(task.id(), holds, sender.name())));
        }
    }

    Decision alter(List<JobId> ids, Alteration change) {
        List<Dependency> depend =
                change.last(Change.After.class).map(Change.After::conditions).orElse(List.of());
        if ((long) depend.size() * ids.size() > Limits.TASKS_NAMED_SINGLY) {
            return Decision.refused(
                    Refusal.Code.OVER_LIMIT, "one command sets " + Limits.TASKS_NAMED_SINGLY + " dependencies at most");
        }
        State state = draft.state();
        if (depend.stream().anyMatch(condition -> state.hasFinished(state.resolve(condition.job())))) {
            return Decision.refused(Refusal.Code.TARGET_FINISHED, "one that -W depend names, just now; try again");
        }
        return forEach(ids, job -> {
            List<Hold> asked =
                    change.last(Change.Holds.class).map(Change.Holds::holds).orElse(job.holds());
            List<Hold> holds = Stream.of(Hold.values()).filter(asked::contains).toList();
            boolean privileged = Stream.of(Hold.OPERATOR, Hold.SYSTEM)
                    .anyMatch(hold -> holds.contains(hold) != job.holds().contains(hold));
            if (privileged && !Admission.isOperator(state, sender)) {
                refuse(Refusal.Code.UNAUTHORIZED, job, "only operators set or release holds other than u");
                return;
            }
            Decision decision = new Alterations(draft.state(), sender, job, change).decide();
            refusals.addAll(decision.answer().refusals());
            if (decision.answer().refusals().isEmpty()) {
                draft.addAll(decision.events());
                setHolds(job, holds);
            }
        });
    }

    Decision rerun(List<JobId> ids, boolean force) {
        return forEach(ids, job -> {
            if (job.spec().rerunnable()) {
                forEachRun(job, each -> canRerun(each, force), "it is not running", each -> rerun(each, force));
            } else {
                refuse(Refusal.Code.NOT_RERUNNABLE, job, "");
            }
        });
    }

    /** One that waits for a host can still be forced, unless it is deleted or its script has had its end. */
    private static boolean canRerun(Job job, boolean force) {
        Attempt attempt = job.attempt();
        if (attempt == null || !attempt.launched() || !job.spec().rerunnable()) {
            return false;
        }
        Attempt.Stop stop = attempt.stop();
        if (stop == null) {
            return force ? !(attempt.primary().end() instanceof PartEnd.Exited) : !attempt.ending();
        }
        return stop.cause() == Attempt.Cause.RERUN || (force && stop.cause() == Attempt.Cause.HOST_LOST);
    }

    private void rerun(Job job, boolean force) {
        Attempt attempt = requireNonNull(job.attempt());
        if (job.setbacks().size() >= Limits.REQUEUES_PER_JOB) {
            refuse(
                    Refusal.Code.BAD_STATE,
                    job,
                    "it has been queued again " + Limits.REQUEUES_PER_JOB + " times, which is the limit");
            return;
        }
        stop(attempt, Attempt.Cause.RERUN, force);
    }

    Decision suspend(List<JobId> ids, boolean suspended) {
        return forEach(
                ids,
                job -> forEachRun(
                        job,
                        each -> takesSignals(each) && each.suspended() != suspended,
                        suspended ? "it is not running" : "it is not suspended",
                        each -> draft.add(new Event.SuspensionChanged(
                                requireNonNull(each.attempt()).id(), suspended, sender.name()))));
    }

    Decision hide(int uid, List<JobId> ids) {
        State state = draft.state();
        if (uid != sender.uid() && !Admission.isOperator(state, sender)) {
            return Decision.refused(Refusal.Code.UNAUTHORIZED, "only operators hide the jobs of other users");
        }
        if (ids.size() > Limits.JOBS_PER_REQUEST
                || ids.stream().anyMatch(id -> id.isTask() || id.number() >= state.nextJobNumber())) {
            return Decision.refused(Refusal.Code.ILLEGAL_VALUE, "the jobs to hide are out of range");
        }
        return Decision.of(
                List.of(new Event.JobsHidden(uid, ids.stream().distinct().toList(), sender.name())));
    }

    /** Acts on the job or, for an array, on its live tasks, and refuses if none is in a fit state. */
    private void forEachRun(Job job, Predicate<Job> fit, String whyNot, Consumer<Job> action) {
        List<Job> runs = (job.id().isArray() ? draft.state().liveTasks(job.id()).stream() : Stream.of(job))
                .filter(fit)
                .toList();
        if (runs.isEmpty()) {
            refuse(Refusal.Code.BAD_STATE, job, whyNot);
        }
        runs.forEach(action);
    }

    Decision signal(List<JobId> ids, int signal, @Nullable Integer rank) {
        if (signal < 0 || signal > HIGHEST_SIGNAL) {
            return Decision.refused(Refusal.Code.ILLEGAL_VALUE, "there is no signal " + signal);
        }
        return forEach(ids, job -> {
            Ranks ranks = job.spec().resources().ranks();
            if (rank != null && (ranks == null || rank < 0 || rank >= ranks.size())) {
                refuse(
                        Refusal.Code.ILLEGAL_VALUE,
                        job,
                        ranks == null
                                ? "--rank is for the jobs of run files"
                                : "it has no process " + rank + ", only 0 to " + (ranks.size() - 1));
                return;
            }
            forEachRun(
                    job,
                    each -> takesSignals(each) && !each.suspended(),
                    job.suspended() ? "it is suspended; resume or delete it" : "",
                    each -> signal(each, signal, rank));
        });
    }

    private static boolean takesSignals(Job job) {
        Attempt attempt = job.attempt();
        return attempt != null && !attempt.stranded() && !attempt.ending() && attempt.launched();
    }

    private void signal(Job job, int signal, @Nullable Integer rank) {
        Attempt attempt = requireNonNull(job.attempt());
        if (attempt.signals().size() >= Limits.SIGNALS_PER_ATTEMPT) {
            refuse(
                    Refusal.Code.BAD_STATE,
                    job,
                    "a run takes " + Limits.SIGNALS_PER_ATTEMPT + " signals at most; qdel still ends it");
        } else if (signal != 0) {
            draft.add(new Event.Signalled(attempt.id(), Signals.addressed(signal, rank), sender.name()));
        }
    }

    private void refuse(Refusal.Code code, Job job, String detail) {
        refusals.add(new Refusal(code, job.id(), detail));
    }

    private Decision forEach(List<JobId> ids, Consumer<Job> action) {
        if (ids.size() > Limits.JOBS_PER_REQUEST) {
            return Decision.refused(
                    Refusal.Code.ILLEGAL_VALUE, "one command takes " + Limits.JOBS_PER_REQUEST + " jobs at most");
        }
        State state = draft.state();
        for (JobId id : new LinkedHashSet<>(ids)) {
            Job job = state.jobOrTask(id).orElse(null);
            if (job == null) {
                refusals.add(new Refusal(
                        state.hasFinished(id) ? Refusal.Code.JOB_FINISHED : Refusal.Code.UNKNOWN_JOB, id, ""));
            } else if (job.owner().uid() != sender.uid() && !Admission.isOperator(state, sender)) {
                refusals.add(new Refusal(Refusal.Code.UNAUTHORIZED, id, ""));
            } else {
                // It may have ended with an earlier one: its array, or a job that it depended on.
                draft.state().jobOrTask(id).ifPresent(action);
            }
        }
        return decision();
    }

    private Decision decision() {
        return new Decision(draft.events(), new Answer(null, List.copyOf(refusals), null));
    }
}
