package symq.model.job;

import org.jspecify.annotations.Nullable;
import symq.model.Indices;

/** What sort of thing a job is. */
public sealed interface JobKind
        permits JobKind.Single, JobKind.Interactive, JobKind.Recurring, JobKind.Parent, JobKind.Task {
    JobKind SINGLE = new Single();
    JobKind INTERACTIVE = new Interactive();
    JobKind TASK = new Task(null);

    record Single() implements JobKind {}

    /** Its streams are its submitter's terminal. */
    record Interactive() implements JobKind {}

    /** A template that never runs, and is copied at each of these times. */
    record Recurring(String cron) implements JobKind {}

    /** It never has an attempt itself: its tasks do. */
    sealed interface Parent extends JobKind permits ArraySpec, Application {
        Indices indices();

        /** How many tasks may be under way at once; null for no limit. */
        @Nullable
        Integer most();
    }

    /**
     * One of an array's tasks, or of an application's components.
     *
     * @param offset how far its own number lies beyond its array's; null if it has none
     */
    record Task(@Nullable Integer offset) implements JobKind {}
}
