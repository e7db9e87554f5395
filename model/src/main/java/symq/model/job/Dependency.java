package symq.model.job;

import java.util.Objects;
import java.util.Optional;

/**
 * One job's condition on another, on an array or on a task.
 *
 * @param count how many of an array's tasks the {@code *ARRAY} kinds need; 0 for all
 */
public record Dependency(Kind kind, JobId job, int count) {
    /** The status with which a job tells those that are held for it to stay so. */
    public static final int ERROR_STATUS = 100;

    public enum Kind {
        AFTER,
        AFTEROK,
        AFTERNOTOK,
        AFTERANY,
        AFTERSTARTARRAY,
        AFTEROKARRAY,
        AFTERNOTOKARRAY,
        AFTERANYARRAY,
        BEFORE,
        BEFOREOK,
        BEFORENOTOK,
        BEFOREANY,
        /** Holds nothing back, but ends the job if the other starts first. */
        RUNONE,
        /** Also met if the other is deleted first. Of an array, it waits for every task. */
        AFTER_PENDING,
        /** Also met if the other is deleted before it runs. */
        AFTER_UNSUCCESSFUL,
        /** As {@link #AFTERANY}, but it stays open after {@link Dependency#ERROR_STATUS}. */
        AFTER_UNLESS_ERROR;

        public boolean countsTasks() {
            return this == AFTERSTARTARRAY || this == AFTEROKARRAY || this == AFTERNOTOKARRAY || this == AFTERANYARRAY;
        }

        /** For a {@code before} kind, what the named job then has on the one that named it. */
        public Optional<Kind> mirror() {
            return switch (this) {
                case BEFORE -> Optional.of(AFTER);
                case BEFOREOK -> Optional.of(AFTEROK);
                case BEFORENOTOK -> Optional.of(AFTERNOTOK);
                case BEFOREANY -> Optional.of(AFTERANY);
                default -> Optional.empty();
            };
        }
    }

    public enum Fate {
        OPEN,
        MET,
        NEVER
    }

    /** Whether it concerns only the job that has it, so that an alteration can add and remove it. */
    public boolean isOwn() {
        return kind != Kind.RUNONE && kind.mirror().isEmpty();
    }

    public static Dependency holdFor(JobId job) {
        return new Dependency(Kind.AFTER_UNLESS_ERROR, job, 0);
    }

    public static boolean endedInError(Job job) {
        Outcome outcome = job.outcome();
        return outcome != null && Objects.equals(outcome.exitStatus(), ERROR_STATUS);
    }

    /** Whether it is live, and it or one of its tasks has yet to start. */
    public static boolean isPending(Job job) {

        return job.outcome() == null
                && (job.hasTasks() ? !job.progress().unstarted().none() : !job.hasStarted());
    }

    /** @param target the job that this names, live or finished */
    public Fate judge(Job target) {
        Outcome outcome = target.outcome();
        Integer status = outcome == null ? null : outcome.exitStatus();
        boolean succeeded = status != null && status == 0;
        return switch (kind) {
            case AFTER -> fate(target.hasStarted(), outcome != null);
            case AFTEROK -> fate(succeeded, outcome != null);
            case AFTERNOTOK -> fate(status != null && !succeeded, outcome != null);
            case AFTERANY -> fate(outcome != null, false);
            case AFTER_PENDING -> fate(!isPending(target), false);
            case AFTER_UNSUCCESSFUL -> fate(outcome != null && !succeeded, outcome != null);
            case AFTER_UNLESS_ERROR -> fate(outcome != null && !endedInError(target), false);
            case RUNONE -> target.hasStarted() ? Fate.NEVER : fate(outcome != null, false);
            case AFTERSTARTARRAY, AFTEROKARRAY, AFTERNOTOKARRAY, AFTERANYARRAY -> judge(target.progress());
            case BEFORE, BEFOREOK, BEFORENOTOK, BEFOREANY ->
                throw new IllegalStateException("admission turns " + kind + " round");
        };
    }

    /** For a job that ends because {@link #judge} said {@link Fate#NEVER}. */
    public Cause whyNever(Job target) {
        Outcome outcome = target.outcome();
        return new Cause.DependencyLost(this, outcome == null ? Ending.NOT_RUN : outcome.ending());
    }

    private Fate judge(Tasks tasks) {
        long toEnd = tasks.unstarted().size() + tasks.live();
        long needed = count == 0 ? toEnd + tasks.ended() : count;
        long reached = switch (kind) {
            case AFTERSTARTARRAY -> tasks.started();
            case AFTEROKARRAY -> tasks.succeeded();
            case AFTERNOTOKARRAY -> tasks.failed() + tasks.aborted();
            default -> tasks.ended();
        };
        long toCome = kind == Kind.AFTERSTARTARRAY ? tasks.unstarted().size() : toEnd;
        return fate(reached >= needed, reached + toCome < needed);
    }

    private static Fate fate(boolean met, boolean tooLate) {
        if (met) {
            return Fate.MET;
        }
        return tooLate ? Fate.NEVER : Fate.OPEN;
    }
}
