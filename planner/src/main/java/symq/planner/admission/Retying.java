package symq.planner.admission;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.State;
import symq.model.job.Depend;
import symq.model.job.Dependency;
import symq.model.job.Job;
import symq.model.request.Alteration;
import symq.model.request.Refusal;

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
        Depend before = requireNonNullElse(job.spec().depend(), new Depend(List.of(), 0));
        Set<Dependency> own = before.on().stream()
                .filter(Alteration::isReplaced)
                .map(this::resolved)
                .collect(Collectors.toSet());
        return Stream.concat(
                        job.waitsFor().open().stream()
                                .filter(condition ->
                                        !own.contains(condition) && condition.kind() != Dependency.Kind.HOLD_JID),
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
        if (!Alteration.isReplaced(condition)) {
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
