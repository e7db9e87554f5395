package symq.model.outcome;

import symq.model.JobId;

/** What a job was preempted for. */
public sealed interface MadeWayFor {
    /** @param number that job's own, which for a task may differ from its id's */
    record Job(JobId job, long number) implements MadeWayFor {}

    /** A mode that vacates, and would not admit it. */
    record Mode(String name) implements MadeWayFor {}

    /** One of its hosts was drained, and its jobs sent away. */
    record Drain(String host, String by) implements MadeWayFor {}
}
