package symq.model.request;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.host.Report;
import symq.model.job.Hold;
import symq.model.job.JobSpec;
import symq.model.job.PayloadRef;
import symq.model.job.Recipients;
import symq.model.payload.PayloadChanges;
import symq.model.resource.Resources;
import symq.model.site.Site;

/** A change that a user asks for. Who asked is never part of it: the filesystem says that. */
public sealed interface Request {
    /** @param past the finished jobs that it depends on, as the spool found them; never the sender's word */
    record Submit(JobSpec spec, boolean held, PayloadRef payload, List<Past> past) implements Request {}

    /**
     * A new job with the payload of one that failed or was deleted, which its sender may be unable to read. The spool makes
     * a {@link Submit} of it, so admission never takes one.
     */
    record SubmitAgain(JobId job, JobSpec spec, boolean held, PayloadChanges changes) implements Request {}

    /** With {@code force}, a job finishes without waiting for a host that is stopped or not answering. */
    record Delete(List<JobId> jobs, boolean force) implements Request {}

    /** Deletes those of an array's tasks that have not finished. */
    record DeleteTasks(JobId array, Indices tasks, boolean force) implements Request {}

    record Alter(List<JobId> jobs, Alteration change) implements Request {}

    /** With {@code force}, a job is queued again without waiting for a host that is stopped or not answering. */
    record Rerun(List<JobId> jobs, boolean force) implements Request {}

    /** Suspends, or else resumes. */
    record Suspend(List<JobId> jobs, boolean suspended) implements Request {}

    /** Takes jobs out of listings once they have finished, as far as the user with this uid owns them. */
    record Hide(int uid, List<JobId> jobs) implements Request {}

    record AddHolds(List<JobId> jobs, List<Hold> holds) implements Request {}

    record ReleaseHolds(List<JobId> jobs, List<Hold> holds) implements Request {}

    record Signal(List<JobId> jobs, int signal, Recipients to) implements Request {}

    record Reserve(@Nullable String name, Instant start, Instant end, Purpose purpose) implements Request {
        public sealed interface Purpose {}

        /** @param users who may submit to it besides the sender */
        public record ForJobs(List<String> users, Resources resources) implements Purpose {}

        public record ForMaintenance(List<String> hosts) implements Purpose {}
    }

    record CancelReservation(String id) implements Request {}

    /**
     * @param base the site that the sender read, which must still be in force; null to replace any
     * @param command the console's command that asks for it; null for a site file
     */
    record ApplySite(
            Site site, @Nullable Site base, @Nullable String command) implements Request {}

    /** A null {@code mode} ends the forcing. */
    record ForceMode(@Nullable String mode, Duration length) implements Request {}

    /**
     * A null {@code reason} puts the host back on line.
     *
     * @param vacate whether the jobs there that can give way do so
     */
    record SetOffline(String host, @Nullable String reason, boolean vacate) implements Request {}

    /** Takes one GPU out of service, or puts it back. */
    record DrainGpu(String host, int device, boolean drained) implements Request {}

    record RemoveHost(String host) implements Request {}

    /**
     * @param incarnation the one that the ledger had when the sender looked
     * @param beat where the sender saw the host's counter stand still
     * @param ends those in the host's last report
     */
    record DeclareDead(String host, String incarnation, long beat, List<Report.Item> ends) implements Request {}
}
