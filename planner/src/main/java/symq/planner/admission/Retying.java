package symq.planner.admission;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.job.Depend;
import symq.model.job.Dependency;
import symq.model.job.Job;
import symq.model.request.Refusal;
import symq.model.state.State;

/** Replaces the {@code after} conditions that a waiting job has asked for. */
record Retying(State state, Job job, List<Dependency> asked) {

    Optional<Refusal> problem() {
        return asked.stream()
                .flatMap(condition -> problemWith(condition).stream())
                .findFirst()
                .or(this::circle);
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
                                .filter(condition -> condition.judge(
                                                state.jobOrTask(condition.job()).orElseThrow())
                                        == Dependency.Fate.OPEN))
                .distinct()
                .toList();
    }

    private Optional<Refusal> problemWith(Dependency given) {
        Dependency condition = resolved(given);
        Job target = state.jobOrTask(condition.job()).orElse(null);
        if (!condition.isOwn()) {
            return Dependencies.refusal(state, Refusal.Code.ILLEGAL_VALUE, condition, "can be given only to qsub");
        }
        if (target == null) {
            return Dependencies.refusal(state, Refusal.Code.UNKNOWN_JOB, condition, "names no job");
        }
        return Dependencies.whyNoTarget(condition, target)
                .or(() -> Optional.of("can never be met").filter(_ -> condition.judge(target) == Dependency.Fate.NEVER))
                .flatMap(why -> Dependencies.refusal(state, Refusal.Code.ILLEGAL_VALUE, condition, why));
    }

    private Optional<Refusal> circle() {
        return Dependencies.circle(state, asked.stream().map(this::resolved).toList(), job.id()::equals)
                .flatMap(start -> Dependencies.refusal(state, Refusal.Code.ILLEGAL_VALUE, start, Dependencies.CIRCLE));
    }

    private Dependency resolved(Dependency condition) {
        return new Dependency(condition.kind(), state.resolve(condition.job()), condition.count());
    }
}
