package symq.model.job;

import java.time.Duration;
import java.time.Instant;
import symq.model.dependency.Dependency;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;

/** How a dependency stands, given the job that it names. */
public enum DependencyFate {
    OPEN,
    MET,
    NEVER;

    /** @param target the job that the condition names, live or finished */
    public static DependencyFate of(Dependency condition, Job target) {
        Outcome outcome = target.outcome();
        boolean ran = outcome != null && outcome.exitStatus() != null;
        boolean succeeded = outcome != null && outcome.succeeded();
        return switch (condition.kind()) {
            case AFTER -> fate(target.hasStarted(), outcome != null);
            case AFTEROK, AFTER_COUNTERPART -> fate(succeeded, outcome != null);
            case AFTERNOTOK -> fate(ran && !succeeded, outcome != null);
            case AFTERANY -> fate(outcome != null, false);
            case AFTER_PENDING -> fate(!target.isPending(), false);
            case AFTER_UNSUCCESSFUL -> fate(outcome != null && !succeeded, outcome != null);
            case AFTER_UNLESS_ERROR -> fate(outcome != null && !target.endedInError(), false);
            case RUNONE -> target.hasStarted() ? NEVER : fate(outcome != null, false);
            case AFTERSTARTARRAY, AFTEROKARRAY, AFTERNOTOKARRAY, AFTERANYARRAY -> of(condition, target.progress());
            case BEFORE, BEFOREOK, BEFORENOTOK, BEFOREANY ->
                throw new IllegalStateException("admission turns " + condition.kind() + " round");
        };
    }

    /** The spec of a job whose condition is {@link #MET}, with any delay that this asks for. */
    public static JobSpec delayed(JobSpec spec, Dependency condition, Job target) {
        if (condition.kind() != Dependency.Kind.AFTER_PENDING || condition.count() == 0) {
            return spec;
        }
        Attempt attempt = target.attempt();
        Instant time =
                (attempt == null ? target.modified() : attempt.started()).plus(Duration.ofMinutes(condition.count()));
        return spec.withDemand(
                its -> its.notBefore = its.notBefore == null || time.isAfter(its.notBefore) ? time : its.notBefore);
    }

    /** For a job that ends because its condition is {@link #NEVER} met. */
    public static Cause whyNever(Dependency condition, Job target) {
        Outcome outcome = target.outcome();
        return new Cause.DependencyLost(condition, outcome == null ? Ending.NOT_RUN : outcome.ending());
    }

    private static DependencyFate of(Dependency condition, Tasks tasks) {
        long toEnd = tasks.unstarted().size() + tasks.live();
        long needed = condition.count() == 0 ? toEnd + tasks.ended() : condition.count();
        long reached = switch (condition.kind()) {
            case AFTERSTARTARRAY -> tasks.started();
            case AFTEROKARRAY -> tasks.succeeded();
            case AFTERNOTOKARRAY -> tasks.failed() + tasks.aborted();
            default -> tasks.ended();
        };
        long toCome = condition.kind() == Dependency.Kind.AFTERSTARTARRAY
                ? tasks.unstarted().size()
                : toEnd;
        return fate(reached >= needed, reached + toCome < needed);
    }

    private static DependencyFate fate(boolean met, boolean tooLate) {
        if (met) {
            return MET;
        }
        return tooLate ? NEVER : OPEN;
    }
}
