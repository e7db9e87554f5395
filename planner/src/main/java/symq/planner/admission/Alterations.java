package symq.planner.admission;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.Application;
import symq.model.job.ArraySpec;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.WarningSignal;
import symq.model.request.Alteration;
import symq.model.request.Attribute;
import symq.model.request.Change;
import symq.model.request.Reason;
import symq.model.request.Rule;
import symq.model.resource.Resources;
import symq.model.state.Decision;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.planner.rules.LongerRun;
import symq.planner.scheduling.BookedJobs;

/** Decides one alteration of one job, whose owner or an operator has asked for it. */
record Alterations(State state, User sender, Job job, Alteration change, BookedJobs booked) {
    /** A shorter run may be cut off, as by someone who tries out how a script takes its limit. */
    private static final Duration WORTH_KEEPING = Duration.ofMinutes(5);

    /** All of it, or nothing. Holds are left to the caller. */
    Decision decide() {
        JobSpec spec = change.applyTo(job.spec());
        var objections = new ArrayList<Reason>();
        unalterable(spec).forEach(rule -> objections.add(Reason.of(rule)));
        if (objections.isEmpty()) {
            objections.addAll(SpecCheck.of(spec));
        }
        if (!objections.isEmpty()) {
            return Reasons.refuse(objections);
        }
        if (job.attempt() == null) {
            SiteCheck check = SiteCheck.ofAltered(state, job, spec);
            objections.addAll(check.objections());
            spec = check.spec();
        } else {
            objections.addAll(whileRunning(spec));
            spec = withoutQueuesOutgrown(spec);
        }
        Optional<DependencyChange> depend =
                change.last(Change.After.class).map(after -> new DependencyChange(state, job, after.conditions()));
        depend.ifPresent(links -> objections.addAll(links.objections()));
        if (!objections.isEmpty()) {
            return Reasons.refuse(objections);
        }
        return Decision.of(
                depend.isEmpty() && spec.equals(job.spec())
                        ? List.of()
                        : List.of(new Event.Altered(
                                job.id(),
                                spec,
                                depend.map(DependencyChange::open).orElse(null),
                                sender.name())));
    }

    /** What a job of this kind, or at this stage, cannot have set at all. */
    private List<Rule> unalterable(JobSpec altered) {
        JobId id = job.id();
        if (id.isTask()
                && (state.job(id).isEmpty() || change.has(Change.Queues.class) || change.has(Change.Holds.class))) {
            return List.of(Rule.ALTER_THE_ARRAY);
        }
        var broken = new ArrayList<Rule>();
        if (change.has(Change.MostRunning.class) && !(job.kind() instanceof ArraySpec)) {
            broken.add(Rule.NOT_AN_ARRAY);
        }
        if (change.has(Change.Queues.class)
                && (job.attempt() != null || job.progress().live() > 0)) {
            broken.add(job.hasTasks() ? Rule.TASKS_UNDER_WAY : Rule.RUNNING_CANNOT_MOVE);
        }
        boolean timed =
                change.changes().stream().anyMatch(each -> each.attribute().isTimeLimit());
        if (job.kind() instanceof Application && (change.has(Change.Room.class) || timed)) {
            broken.add(Rule.APPLICATION_IS_FIXED);
        }
        Resources before = job.spec().resources();
        if (state.applicationOf(id).isPresent()
                && (change.has(Change.Room.class)
                        || !altered.resources().withTime(before.time()).equals(before))) {
            broken.add(Rule.COMPONENT_IS_FIXED);
        }
        if (job.spec().isRecurring() && (change.has(Change.NotBefore.class) || change.has(Change.After.class))) {
            broken.add(Rule.RECURRING_CANNOT_WAIT);
        }
        if (change.has(Change.After.class) && job.hasStarted()) {
            broken.add(Rule.STARTED_CANNOT_WAIT);
        }
        return broken;
    }

    private List<Reason> whileRunning(JobSpec asked) {
        var objections = new ArrayList<Reason>();
        List<Attribute> frozen = change.differingIn(job.spec()).stream()
                .filter(attribute -> !attribute.changesWhileRunning())
                .toList();
        if (!frozen.isEmpty()) {
            objections.add(new Reason.Frozen(frozen));
        }
        if (requireNonNull(job.attempt()).ending()) {
            objections.add(Reason.of(Rule.ENDING));
            return objections;
        }
        Resources old = job.spec().resources();
        boolean longer = rises(old.walltime(), asked.resources().walltime());
        boolean operator = Admission.isOperator(state, sender);
        if (rises(old.cpuTime(), asked.resources().cpuTime()) && !operator) {
            objections.add(Reason.of(Rule.OPERATORS_RAISE_LIMITS));
        }
        state.queue(job.queue())
                .filter(_ -> longer)
                .flatMap(queue -> new QueueCheck(state, job.owner(), queue).overWalltime(asked.resources()))
                .ifPresent(objections::add);
        if (wouldEndAtOnce(asked.resources().walltime())) {
            objections.add(Reason.of(Rule.WALLTIME_USED_UP));
        }
        if (longer && isWarnedToContinue()) {
            objections.add(Reason.of(Rule.WARNED_TO_CONTINUE));
        }
        if (longer && !operator && objections.isEmpty()) {
            againstLonger(asked).ifPresent(objections::add);
        }
        return objections;
    }

    /** That is nearly always a slip of units, such as 24:00 for a day. */
    private boolean wouldEndAtOnce(@Nullable Duration walltime) {
        Duration used = requireNonNull(job.attempt()).heldFor(state.time());
        return walltime != null
                && !walltime.equals(job.spec().resources().walltime())
                && walltime.compareTo(used) < 0
                && used.compareTo(WORTH_KEEPING) > 0;
    }

    private boolean isWarnedToContinue() {
        WarningSignal warning = job.spec().warningSignal();
        Duration walltime = job.spec().resources().walltime();
        return job.spec().continuations() > 0
                && warning != null
                && walltime != null
                && requireNonNull(job.attempt()).heldFor(state.time()).compareTo(warning.dueAfter(walltime)) >= 0;
    }

    /** An operator answers for what a longer run breaks. An owner may break nothing. */
    private Optional<Reason> againstLonger(JobSpec asked) {
        State after = Replay.replay(state, new Event.Altered(job.id(), asked, null, sender.name()));
        return new LongerRun(after, after.job(job.id()).orElseThrow())
                .objection()
                .or(() -> booked.delayedBy(job, after)
                        .map(waiting -> new Reason.Blocked(
                                Reason.Obstacle.LONGER_DELAYS_JOB,
                                waiting.on(state.site().name()))));
    }

    /** Or a rerun could start in one of its other queues with more walltime than that allows. */
    private JobSpec withoutQueuesOutgrown(JobSpec spec) {
        return spec.withDemand(its -> its.queues = its.queues.stream()
                .filter(name -> name.equals(job.queue())
                        || state.queue(name)
                                .flatMap(queue ->
                                        new QueueCheck(state, job.owner(), queue).overWalltime(spec.resources()))
                                .isEmpty())
                .toList());
    }

    private static boolean rises(@Nullable Duration from, @Nullable Duration to) {
        return from != null && to != null && to.compareTo(from) > 0;
    }
}
