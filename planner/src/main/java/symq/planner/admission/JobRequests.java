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
import symq.model.Indices;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.User;
import symq.model.dependency.Dependency;
import symq.model.event.Event;
import symq.model.job.ArraySpec;
import symq.model.job.Attempt;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.Recipients;
import symq.model.job.Signals;
import symq.model.outcome.Cause;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.request.Alteration;
import symq.model.request.Answer;
import symq.model.request.Attribute;
import symq.model.request.Change;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.request.Rule;
import symq.model.resource.Ranks;
import symq.model.state.Decision;
import symq.model.state.Draft;
import symq.model.state.State;
import symq.planner.attempts.Settlement;
import symq.planner.scheduling.BookedJobs;

/** Decides one request about existing jobs. A refusal for one job does not stop the others. */
final class JobRequests {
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
            return Reasons.refuse(Rule.TASKS_OUT_OF_RANGE);
        }
        return forEach(List.of(array), job -> deleteTasks(job, tasks, force));
    }

    private void deleteTasks(Job array, Indices tasks, boolean force) {
        Indices unstarted = array.progress().unstarted();
        Indices left = unstarted.minus(tasks);
        if (left.runs().size() > Math.max(Limits.ARRAY_RANGES, unstarted.runs().size())) {
            refuse(array, Rule.TOO_MANY_RANGES);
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
            return Reasons.refuse(Rule.OPERATORS_HOLD);
        }
        return forEach(ids, job -> {
            List<Hold> after = Stream.of(Hold.values())
                    .filter(hold -> holds.contains(hold) ? add : job.holds().contains(hold))
                    .toList();
            if (job.id().isTask()) {
                holdTask(job, holds, after);
            } else {
                setHolds(job, after, holds.contains(Hold.USER));
                if (!add && holds.contains(Hold.USER)) {
                    liftStalledConditions(job);
                    if (job.holds().isEmpty()
                            && !job.progress().hosts().suspects().isEmpty()) {
                        draft.add(new Event.HostsReadmitted(job.id(), sender.name()));
                    }
                }
            }
        });
    }

    /** A task with a number of its own is a job of its own to its owner. */
    private void holdTask(Job task, List<Hold> named, List<Hold> after) {
        Job array = draft.state().job(task.id().array()).orElseThrow();
        if (!(array.kind() instanceof ArraySpec spec && spec.numbered()) || !named.equals(List.of(Hold.USER))) {
            refuse(task, Rule.HOLDS_ARE_THE_ARRAYS);
        } else if (array.progress().held().runs().size() >= Limits.ARRAY_RANGES) {
            refuse(task, Rule.TOO_MANY_RANGES);
        } else if (!after.equals(task.holds())) {
            draft.add(new Event.HoldsChanged(task.id(), after, sender.name()));
        }
    }

    private void liftStalledConditions(Job job) {
        List<Dependency> open = job.waits().open();
        List<Dependency> left =
                open.stream().filter(each -> !draft.state().isStalled(each)).toList();
        if (left.size() < open.size()) {
            draft.add(new Event.Altered(job.id(), job.spec(), left, sender.name()));
        }
    }

    /** @param forAllTasks whether it replaces the owner's holds on single tasks, which outlast a change to any other hold */
    private void setHolds(Job job, List<Hold> holds, boolean forAllTasks) {
        var change = new Event.HoldsChanged(job.id(), holds, sender.name());
        if (!holds.equals(job.holds())) {
            draft.add(change);
        }
        if (forAllTasks
                && draft.state()
                        .job(job.id())
                        .filter(array -> !array.progress().held().none())
                        .isPresent()) {
            draft.add(change);
        }
        // These may have to run again.
        (job.hasTasks() ? draft.state().liveTasks(job.id()) : List.<Job>of())
                .stream()
                        .filter(task -> !task.holds().equals(holds))
                        .forEach(task -> draft.add(new Event.HoldsChanged(task.id(), holds, sender.name())));
    }

    Decision alter(List<JobId> ids, Alteration change) {
        if (change.changes().size() > Limits.CHANGES_PER_ALTERATION) {
            return Reasons.refuse(
                    new Reason.OutOfRange(change.changes().getLast().attribute()));
        }
        List<Dependency> depend =
                change.last(Change.After.class).map(Change.After::conditions).orElse(List.of());
        if ((long) depend.size() * ids.size() > Limits.TASKS_NAMED_SINGLY) {
            return Reasons.refuse(Rule.TOO_MANY_DEPENDENCIES);
        }
        State state = draft.state();
        if (depend.stream().anyMatch(condition -> state.hasFinished(state.resolve(condition.job())))) {
            return Reasons.refuse(Rule.TARGET_FINISHED);
        }
        var booked = new BookedJobs(state);
        return forEach(ids, job -> {
            List<Hold> asked =
                    change.last(Change.Holds.class).map(Change.Holds::holds).orElse(job.holds());
            List<Hold> holds = Stream.of(Hold.values()).filter(asked::contains).toList();
            boolean privileged = Stream.of(Hold.OPERATOR, Hold.SYSTEM)
                    .anyMatch(hold -> holds.contains(hold) != job.holds().contains(hold));
            if (privileged && !Admission.isOperator(state, sender)) {
                refuse(job, Rule.OPERATORS_HOLD);
                return;
            }
            Decision decision = new Alterations(draft.state(), sender, job, change, booked).decide();
            decision.answer().refusals().forEach(refusal -> refuse(job, refusal.reason()));
            if (decision.answer().refusals().isEmpty()) {
                draft.addAll(decision.events());
                if (change.has(Change.Holds.class)) {
                    setHolds(job, holds, true);
                }
            }
        });
    }

    Decision rerun(List<JobId> ids, boolean force) {
        return forEach(ids, job -> {
            if (job.spec().rerunnable()) {
                forEachRun(job, each -> canRerun(each, force), Rule.NOT_RUNNING, each -> rerun(each, force));
            } else {
                refuse(job, Rule.NOT_RERUNNABLE);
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
        if (job.setbacks().size() >= Limits.REQUEUES_PER_JOB && !attempt.inGrace()) {
            refuse(job, Rule.TOO_MANY_REQUEUES);
            return;
        }
        stop(attempt, Attempt.Cause.RERUN, force);
    }

    Decision suspend(List<JobId> ids, boolean suspended) {
        return forEach(
                ids,
                job -> forEachRun(
                        job,
                        each -> takesSignals(each) && maySuspend(requireNonNull(each.attempt()), suspended),
                        whileMakingWay(job, suspended ? Rule.NOT_RUNNING : Rule.NOT_SUSPENDED),
                        each -> draft.add(new Event.SuspensionChanged(
                                requireNonNull(each.attempt()).id(), suspended, sender.name()))));
    }

    /** Why a job that is making way refuses, or else the usual reason. */
    private static Rule whileMakingWay(Job job, Rule usual) {
        Attempt attempt = job.attempt();
        if (attempt == null || attempt.preemption() == null) {
            return usual;
        }
        return attempt.inGrace() ? Rule.ENDING : Rule.MAKING_WAY;
    }

    /** An operator's suspension is apart from one that makes way, and cannot hold up a grace. */
    private static boolean maySuspend(Attempt attempt, boolean suspended) {
        return suspended ? attempt.suspendedBy() == null && !attempt.inGrace() : attempt.suspendedBy() != null;
    }

    Decision hide(int uid, List<JobId> ids) {
        State state = draft.state();
        if (uid != sender.uid() && !Admission.isOperator(state, sender)) {
            return Reasons.refuse(Rule.OPERATORS_HIDE_OTHERS);
        }
        if (ids.size() > Limits.JOBS_PER_REQUEST
                || ids.stream().anyMatch(id -> id.isTask() || id.number() >= state.nextJobNumber())) {
            return Reasons.refuse(Rule.HIDDEN_OUT_OF_RANGE);
        }
        return Decision.of(
                List.of(new Event.JobsHidden(uid, ids.stream().distinct().toList(), sender.name())));
    }

    /** Acts on the job or, for an array, on its live tasks, and refuses if none is in a fit state. */
    private void forEachRun(Job job, Predicate<Job> fit, Rule whyNot, Consumer<Job> action) {
        List<Job> runs = (job.id().isArray() ? draft.state().liveTasks(job.id()).stream() : Stream.of(job))
                .filter(fit)
                .toList();
        if (runs.isEmpty()) {
            refuse(job, whyNot);
        }
        runs.forEach(action);
    }

    Decision signal(List<JobId> ids, int signal, Recipients to) {
        if (signal < 0 || signal > Signals.HIGHEST) {
            return Reasons.refuse(new Reason.NoSuchSignal(signal));
        }
        if (to instanceof Recipients.Step(int number) && (number < 0 || number > Recipients.Step.HIGHEST)) {
            return Reasons.refuse(new Reason.OutOfRange(Attribute.SIGNALS));
        }
        return forEach(ids, job -> {
            Ranks ranks = job.spec().resources().ranks();
            if (to instanceof Recipients.Rank(int rank) && (ranks == null || rank < 0 || rank >= ranks.size())) {
                refuse(job, ranks == null ? Reason.of(Rule.HAS_NO_RANKS) : new Reason.NoSuchRank(rank, ranks.size()));
                return;
            }
            forEachRun(
                    job,
                    each -> takesSignals(each) && !each.suspended(),
                    whileMakingWay(job, job.suspended() ? Rule.SUSPENDED : Rule.TAKES_NO_SIGNAL),
                    each -> signal(each, signal, to));
        });
    }

    private static boolean takesSignals(Job job) {
        Attempt attempt = job.attempt();
        return attempt != null && !attempt.stranded() && !attempt.ending() && attempt.launched();
    }

    private void signal(Job job, int signal, Recipients to) {
        Attempt attempt = requireNonNull(job.attempt());
        if (attempt.signals().size() >= Limits.SIGNALS_PER_ATTEMPT) {
            refuse(job, Rule.TOO_MANY_SIGNALS);
        } else if (signal != 0) {
            draft.add(new Event.Signalled(attempt.id(), Signals.addressed(signal, to), sender.name()));
        }
    }

    private void refuse(Job job, Rule rule) {
        refuse(job, Reason.of(rule));
    }

    private void refuse(Job job, Reason reason) {
        refusals.add(new Refusal(reason, job.id()));
    }

    private Decision forEach(List<JobId> ids, Consumer<Job> action) {
        if (ids.size() > Limits.JOBS_PER_REQUEST) {
            return Reasons.refuse(Rule.TOO_MANY_JOBS_NAMED);
        }
        State state = draft.state();
        for (JobId id : new LinkedHashSet<>(ids)) {
            Job job = state.jobOrTask(id).orElse(null);
            if (job == null) {
                refusals.add(new Refusal(Reason.of(state.hasFinished(id) ? Rule.JOB_FINISHED : Rule.NO_SUCH_JOB), id));
            } else if (job.owner().uid() != sender.uid() && !Admission.isOperator(state, sender)) {
                refusals.add(new Refusal(Reason.of(Rule.NOT_OWNER), id));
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
