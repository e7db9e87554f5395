package symq.planner.admission;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.event.Event;
import symq.model.job.Cause;
import symq.model.job.Depend;
import symq.model.job.Dependency;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.job.Outcome;
import symq.model.request.Answer;
import symq.model.request.Past;
import symq.model.request.Refusal;
import symq.model.state.Decision;
import symq.model.state.Draft;
import symq.model.state.State;

/** Ties a new job to the jobs that its {@code -W depend} names. */
final class Dependencies {
    static final String CIRCLE = "closes a circle of jobs that wait for each other";

    private final State state;
    private final Event.Submitted submitted;
    private final Map<JobId, Past> history = new HashMap<>();
    private final Set<Dependency> open = new LinkedHashSet<>();

    /** What other jobs come to have on the new one. */
    private final Map<JobId, Set<Dependency>> mirrored = new TreeMap<>();

    private @Nullable Cause never;

    private Dependencies(State state, Event.Submitted submitted, List<Past> past) {
        this.state = state;
        this.submitted = submitted;
        past.forEach(found -> history.put(found.asked(), found));
    }

    /** @param past what the history said, a moment ago, of the targets that had finished */
    static Decision admit(State state, Event.Submitted submitted, List<Past> past) {
        var accepted = Answer.accepted(submitted.job());
        Depend depend = submitted.spec().depend();
        if (depend.equals(Depend.NONE)) {
            return new Decision(List.of(submitted), accepted);
        }
        var ties = new Dependencies(state, submitted, past);
        Optional<Refusal> refusal = depend.on().stream()
                .distinct()
                .flatMap(dependency -> ties.add(dependency).stream())
                .findFirst()
                .or(ties::circle);
        return refusal.map(Decision::refused).orElseGet(() -> new Decision(ties.events(depend.awaited()), accepted));
    }

    private Optional<Refusal> add(Dependency asked) {
        JobId id = state.resolve(asked.job());
        Past past = history.get(asked.job());
        Job target = state.jobOrTask(id).orElse(past == null ? null : past.job());
        if (target == null) {
            boolean justFinished = past == null && state.hasFinished(id);
            return refusal(
                    state, justFinished ? Refusal.Code.OVERTAKEN : Refusal.Code.UNKNOWN_JOB, asked, "names no job");
        }
        var dependency = new Dependency(asked.kind(), target.id(), asked.count());
        Optional<String> unfit = whyNoTarget(dependency, target);
        if (unfit.isPresent()) {
            return refusal(state, Refusal.Code.ILLEGAL_VALUE, dependency, unfit.get());
        }
        if (asked.kind() == Dependency.Kind.RUNONE || asked.kind().mirror().isPresent()) {
            return addMutual(dependency, target);
        }
        await(dependency, target);
        return Optional.empty();
    }

    static Optional<String> whyNoTarget(Dependency condition, Job target) {
        if (condition.kind().countsTasks() && target.indices().size() < Math.max(1, condition.count())) {
            return Optional.of(target.id().isArray() ? "counts more tasks than the array has" : "names no array");
        }
        return !target.spec().isRecurring()
                ? Optional.empty()
                : Optional.of("names a recurring job, which never runs itself; name one of its firings");
    }

    /** These change what becomes of the other job. */
    private Optional<Refusal> addMutual(Dependency dependency, Job target) {
        if (target.owner().uid() != submitted.owner().uid()) {
            return refusal(state, Refusal.Code.UNAUTHORIZED, dependency, "names a job of another user");
        }
        if (target.id().isTask()) {
            return refusal(state, Refusal.Code.ILLEGAL_VALUE, dependency, "names a task; name its array");
        }
        if (dependency.kind() == Dependency.Kind.RUNONE) {
            return joinRivals(dependency, target);
        }
        if (target.outcome() != null) {
            return refusal(state, Refusal.Code.JOB_FINISHED, dependency, "comes too late");
        }
        mirror(target.id(), dependency.kind().mirror().orElseThrow());
        return claims(target.id()) <= target.waits().unclaimed()
                ? Optional.empty()
                : refusal(
                        state,
                        Refusal.Code.BAD_STATE,
                        dependency,
                        "names a job that expects no more; submit that one with -W depend=on:COUNT");
    }

    private Optional<Refusal> joinRivals(Dependency dependency, Job target) {
        await(dependency, target);
        if (dependency.judge(target) != Dependency.Fate.OPEN || mirrors(target.id(), Dependency.Kind.RUNONE)) {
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
        return rivals < Limits.RUNONE_JOBS
                ? Optional.empty()
                : refusal(
                        state,
                        Refusal.Code.OVER_LIMIT,
                        dependency,
                        "makes a set of more than " + Limits.RUNONE_JOBS + " jobs");
    }

    private void await(Dependency dependency, Job target) {
        Dependency.Fate fate = dependency.judge(target);
        if (fate == Dependency.Fate.OPEN) {
            open.add(dependency);
        } else if (fate == Dependency.Fate.NEVER && never == null) {
            never = dependency.whyNever(target);
        }
    }

    private void mirror(JobId other, Dependency.Kind kind) {
        mirrored.computeIfAbsent(other, _ -> new LinkedHashSet<>()).add(new Dependency(kind, submitted.job(), 0));
    }

    private boolean mirrors(JobId other, Dependency.Kind kind) {
        return mirrored.getOrDefault(other, Set.of()).contains(new Dependency(kind, submitted.job(), 0));
    }

    /** How much of the other job's {@code on:count} the new one uses. */
    private int claims(JobId other) {
        return mirrored.getOrDefault(other, Set.of()).size() - (mirrors(other, Dependency.Kind.RUNONE) ? 1 : 0);
    }

    /** Only a {@code before} type can close one, as all others name earlier jobs. */
    private Optional<Refusal> circle() {
        return mirrored.isEmpty()
                ? Optional.empty()
                : circle(state, open, id -> claims(id) > 0)
                        .flatMap(start -> refusal(state, Refusal.Code.ILLEGAL_VALUE, start, CIRCLE));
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

    private List<Event> events(int awaited) {
        var events = new ArrayList<Event>(List.of(submitted));
        mirrored.forEach((other, added) -> events.add(new Event.Linked(
                other,
                List.copyOf(added),
                state.job(other).orElseThrow().waits().unclaimed() - claims(other))));
        if (never != null) {
            events.add(new Event.Finished(submitted.job(), Outcome.notRun(never)));
        } else if (!open.isEmpty() || awaited > 0) {
            events.add(new Event.Linked(submitted.job(), List.copyOf(open), awaited));
        }
        var draft = new Draft(state);
        draft.addAll(events);
        return draft.events();
    }

    static Optional<Refusal> refusal(State state, Refusal.Code code, Dependency dependency, String problem) {
        return Optional.of(
                Refusal.of(code, "depend=" + dependency.on(state.site().name()) + " " + problem));
    }
}
