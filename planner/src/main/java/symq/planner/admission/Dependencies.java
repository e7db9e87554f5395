package symq.planner.admission;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.User;
import symq.model.dependency.Depend;
import symq.model.dependency.Dependency;
import symq.model.event.Event;
import symq.model.job.DependencyFate;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.outcome.Cause;
import symq.model.outcome.Outcome;
import symq.model.request.Past;
import symq.model.request.Reason;
import symq.model.request.Reason.Flaw;
import symq.model.state.Draft;
import symq.model.state.State;

/** Links a new job to the jobs that its conditions name. */
final class Dependencies {
    private final State state;
    private final User owner;
    private final JobId newJob;
    private final List<Reason> objections = new ArrayList<>();
    private final Map<JobId, Past> history = new HashMap<>();
    private final Set<Dependency> open = new LinkedHashSet<>();

    /** What other jobs come to have on the new one. */
    private final Map<JobId, Set<Dependency>> mirrored = new TreeMap<>();

    private final Depend rules;
    private final Map<Dependency, Job> met = new LinkedHashMap<>();
    private final List<Dependency> lostForOneTask = new ArrayList<>();
    private @Nullable Cause never;

    /** @param past what the history said, a moment ago, of the targets that had finished */
    Dependencies(State state, User owner, JobSpec spec, List<Past> past) {
        this.state = state;
        this.owner = owner;
        rules = spec.depend();
        newJob = spec.id(state.nextJobNumber());
        past.forEach(found -> history.put(found.asked(), found));
        for (Dependency condition : new LinkedHashSet<>(spec.depend().on())) {
            if (objections.size() < Limits.REFUSALS_KEPT) {
                add(condition).ifPresent(objections::add);
            }
        }
        circle().ifPresent(objections::add);
    }

    List<Reason> objections() {
        return objections;
    }

    private Optional<Reason> add(Dependency asked) {
        JobId id = state.resolve(asked.job());
        Past past = history.get(asked.job());
        Job target = state.jobOrTask(id).orElse(past == null ? null : past.job());
        if (target == null) {
            boolean justFinished = past == null && state.hasFinished(id);
            return Optional.of(objection(state, asked, justFinished ? Flaw.JUST_FINISHED : Flaw.NO_SUCH_JOB));
        }
        var dependency = new Dependency(asked.kind(), target.id(), asked.count());
        return whyNoTarget(dependency, target)
                .or(() -> link(dependency, target))
                .map(flaw -> objection(state, dependency, flaw));
    }

    private Optional<Flaw> link(Dependency dependency, Job target) {
        if (dependency.kind() == Dependency.Kind.RUNONE
                || dependency.kind().mirror().isPresent()) {
            return addMutual(dependency, target);
        }
        await(dependency, target);
        return Optional.empty();
    }

    static Optional<Flaw> whyNoTarget(Dependency condition, Job target) {
        if (condition.kind().countsTasks() && target.indices().size() < Math.max(1, condition.count())) {
            return Optional.of(target.id().isArray() ? Flaw.TOO_FEW_TASKS : Flaw.NO_ARRAY);
        }
        return !target.spec().isRecurring() ? Optional.empty() : Optional.of(Flaw.RECURRING);
    }

    /** These change what becomes of the other job. */
    private Optional<Flaw> addMutual(Dependency dependency, Job target) {
        if (target.owner().uid() != owner.uid()) {
            return Optional.of(Flaw.OTHERS_JOB);
        }
        if (target.id().isTask()) {
            return Optional.of(Flaw.TASK);
        }
        if (dependency.kind() == Dependency.Kind.RUNONE) {
            return joinRivals(dependency, target);
        }
        if (target.outcome() != null) {
            return Optional.of(Flaw.TOO_LATE);
        }
        mirror(target.id(), dependency.kind().mirror().orElseThrow());
        return claims(target.id()) <= target.waits().unclaimed() ? Optional.empty() : Optional.of(Flaw.NOT_EXPECTED);
    }

    private Optional<Flaw> joinRivals(Dependency dependency, Job target) {
        await(dependency, target);
        if (DependencyFate.of(dependency, target) != DependencyFate.OPEN
                || mirrors(target.id(), Dependency.Kind.RUNONE)) {
            return Optional.empty();
        }
        mirror(target.id(), Dependency.Kind.RUNONE);
        for (Dependency rival : target.waits().open()) {
            if (rival.kind() == Dependency.Kind.RUNONE) {
                open.add(rival);
                mirror(rival.job(), Dependency.Kind.RUNONE);
            }
        }
        long rivals = open.stream()
                .filter(condition -> condition.kind() == Dependency.Kind.RUNONE)
                .count();
        return rivals < Limits.RUNONE_JOBS ? Optional.empty() : Optional.of(Flaw.TOO_MANY_RIVALS);
    }

    private void await(Dependency dependency, Job target) {
        DependencyFate fate = DependencyFate.of(dependency, target);
        if (fate == DependencyFate.OPEN) {
            open.add(dependency);
        } else if (fate == DependencyFate.MET) {
            met.put(dependency, target);
        } else if (dependency.isForOneTask()) {
            lostForOneTask.add(dependency);
        } else if (never == null) {
            never = DependencyFate.whyNever(dependency, target);
        }
    }

    private void mirror(JobId other, Dependency.Kind kind) {
        mirrored.computeIfAbsent(other, _ -> new LinkedHashSet<>()).add(new Dependency(kind, newJob, 0));
    }

    private boolean mirrors(JobId other, Dependency.Kind kind) {
        return mirrored.getOrDefault(other, Set.of()).contains(new Dependency(kind, newJob, 0));
    }

    /** How many of the conditions that the other job awaits the new one gives it. */
    private int claims(JobId other) {
        return mirrored.getOrDefault(other, Set.of()).size() - (mirrors(other, Dependency.Kind.RUNONE) ? 1 : 0);
    }

    /** Only a condition that is turned round can close one, as all others name earlier jobs. */
    private Optional<Reason> circle() {
        return mirrored.isEmpty()
                ? Optional.empty()
                : circle(state, open, id -> claims(id) > 0).map(start -> objection(state, start, Flaw.CIRCLE));
    }

    /** The first of a job's conditions that leads, however indirectly, to a job that {@code closes} accepts. */
    static Optional<Dependency> circle(State state, Collection<Dependency> conditions, Predicate<JobId> closes) {
        var seen = new HashSet<JobId>();
        for (Dependency start : conditions) {
            for (var ahead = new ArrayDeque<>(List.of(start)); !ahead.isEmpty(); ) {
                Dependency condition = ahead.remove();
                JobId id = condition.job().isTask() ? condition.job().array() : condition.job();
                if (condition.kind() == Dependency.Kind.RUNONE || !seen.add(id)) {
                    continue;
                }
                if (closes.test(id)) {
                    return Optional.of(start);
                }
                state.job(id).ifPresent(job -> ahead.addAll(job.waits().open()));
            }
        }
        return Optional.empty();
    }

    /** The submission, and what follows from it. Only if there are no objections. */
    List<Event> events(Event.Submitted submitted) {
        if (submitted.spec().depend().equals(Depend.NONE)) {
            return List.of(submitted);
        }
        int awaited = submitted.spec().depend().awaited();
        var events = new ArrayList<Event>(List.of(delayed(submitted)));
        mirrored.forEach((other, added) -> events.add(new Event.Linked(
                other,
                List.copyOf(added),
                state.job(other).orElseThrow().waits().unclaimed() - claims(other))));
        events.addAll(ofNewJob(awaited));
        var draft = new Draft(state);
        draft.addAll(events);
        return draft.events();
    }

    private Event delayed(Event.Submitted submitted) {
        JobSpec spec = submitted.spec();
        for (Map.Entry<Dependency, Job> each : met.entrySet()) {
            spec = DependencyFate.delayed(spec, each.getKey(), each.getValue());
        }
        return new Event.Submitted(submitted.job(), submitted.owner(), spec, submitted.payload(), submitted.held());
    }

    private List<Event> ofNewJob(int awaited) {
        if (rules.anyWillDo() && !met.isEmpty()) {
            return List.of();
        }
        if (never != null && (!rules.anyWillDo() || open.isEmpty())) {
            return List.of(
                    rules.lingers()
                            ? new Event.Linked(newJob, List.of(), 0, never)
                            : new Event.Finished(newJob, Outcome.notRun(never)));
        }
        var events = new ArrayList<Event>();
        var waiting = new ArrayList<>(open);
        waiting.addAll(rules.lingers() ? lostForOneTask : List.of());
        if (!waiting.isEmpty() || awaited > 0) {
            events.add(new Event.Linked(newJob, List.copyOf(waiting), awaited));
        }
        if (!rules.lingers() && !lostForOneTask.isEmpty()) {
            events.add(new Event.TasksDropped(
                    newJob, Indices.of(lostForOneTask.stream().mapToInt(Dependency::count)), owner.name()));
        }
        return events;
    }

    static Reason objection(State state, Dependency condition, Flaw flaw) {
        return new Reason.BadDependency(condition, flaw, state.site().name());
    }
}
