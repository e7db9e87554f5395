package symq.model.dependency;

import java.util.Optional;
import symq.model.JobId;

/**
 * One job's condition on another, on an array or on a task.
 *
 * @param count how many of an array's tasks the {@code *ARRAY} kinds need, or 0 for all; the minutes by which {@link
 *     Kind#AFTER_PENDING} is met late; the index of the task that {@link Kind#AFTER_COUNTERPART} holds back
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
        AFTER_UNLESS_ERROR,
        /** As {@link #AFTEROK}, but it holds back only one task of the array that has it. */
        AFTER_COUNTERPART;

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

    /** Whether it concerns only the job that has it, so that an alteration can add and remove it. */
    public boolean isOwn() {
        return kind != Kind.RUNONE && kind.mirror().isEmpty();
    }

    public boolean isForOneTask() {
        return kind == Kind.AFTER_COUNTERPART;
    }

    public static Dependency holdFor(JobId job) {
        return new Dependency(Kind.AFTER_UNLESS_ERROR, job, 0);
    }
}
