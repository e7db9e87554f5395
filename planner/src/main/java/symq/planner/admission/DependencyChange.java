package symq.planner.admission;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.dependency.Depend;
import symq.model.dependency.Dependency;
import symq.model.job.DependencyFate;
import symq.model.job.Job;
import symq.model.request.Reason;
import symq.model.request.Reason.Flaw;
import symq.model.state.State;

/** Replaces the conditions that a waiting job has asked for. */
record DependencyChange(State state, Job job, List<Dependency> asked) {

    List<Reason> objections() {
        List<Reason> each = asked.stream()
                .map(this::resolved)
                .flatMap(condition ->
                        flawIn(condition).map(flaw -> Dependencies.objection(state, condition, flaw)).stream())
                .toList();
        return each.isEmpty() ? circle().stream().toList() : each;
    }

    /** What the job then waits for. Conditions that other jobs have put on it stay. */
    List<Dependency> open() {
        Depend before = job.spec().depend();
        Set<Dependency> own = before.on().stream()
                .filter(Dependency::isOwn)
                .map(this::resolved)
                .collect(Collectors.toSet());
        return Stream.concat(
                        job.waits().open().stream()
                                .filter(condition -> !own.contains(condition)
                                        && condition.kind() != Dependency.Kind.AFTER_UNLESS_ERROR),
                        asked.stream()
                                .map(this::resolved)
                                .filter(condition -> DependencyFate.of(
                                                condition,
                                                state.jobOrTask(condition.job()).orElseThrow())
                                        == DependencyFate.OPEN))
                .distinct()
                .toList();
    }

    private Optional<Flaw> flawIn(Dependency condition) {
        Job target = state.jobOrTask(condition.job()).orElse(null);
        if (!condition.isOwn()
                || condition.isForOneTask()
                || (condition.kind() == Dependency.Kind.AFTER_PENDING && condition.count() > 0)) {
            return Optional.of(Flaw.ONLY_AT_SUBMISSION);
        }
        if (target == null) {
            return Optional.of(Flaw.NO_SUCH_JOB);
        }
        return Dependencies.whyNoTarget(condition, target)
                .or(() -> Optional.of(Flaw.NEVER_MET)
                        .filter(_ -> DependencyFate.of(condition, target) == DependencyFate.NEVER));
    }

    private Optional<Reason> circle() {
        return Dependencies.circle(state, asked.stream().map(this::resolved).toList(), job.id()::equals)
                .map(start -> Dependencies.objection(state, start, Flaw.CIRCLE));
    }

    private Dependency resolved(Dependency condition) {
        return new Dependency(condition.kind(), state.resolve(condition.job()), condition.count());
    }
}
