package symq.model.agenda;

import symq.model.JobId;
import symq.model.request.Reason;

/** What came of one of a recurring job's times. */
public sealed interface Firing {
    record Made(JobId job) implements Firing {}

    sealed interface Skipped extends Firing {}

    record Held() implements Skipped {}

    /** The job of an earlier firing had not finished. */
    record Overlapped(JobId earlier) implements Skipped {}

    record Refused(Reason reason) implements Skipped {}

    /** As format 1 kept it. Only the migration makes one. */
    record Migrated(String text) implements Skipped {}
}
