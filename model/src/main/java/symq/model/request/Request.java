package symq.model.request;

import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.job.Hold;
import symq.model.job.JobId;
import symq.model.job.JobSpec;
import symq.model.job.PayloadRef;
import symq.model.site.Site;

/** A change that a user asks for. Who asked is never part of it: the filesystem says that. */
public sealed interface Request {
    record Submit(JobSpec spec, boolean held, PayloadRef payload) implements Request {}

    /** With {@code force}, a job finishes without waiting for a host that is stopped or not answering. */
    record Delete(List<JobId> jobs, boolean force) implements Request {}

    record AddHolds(List<JobId> jobs, List<Hold> holds) implements Request {}

    record ReleaseHolds(List<JobId> jobs, List<Hold> holds) implements Request {}

    record Signal(List<JobId> jobs, int signal) implements Request {}

    record ApplySite(Site site) implements Request {}

    /** A null {@code reason} puts the host back on line. */
    record SetOffline(String host, @Nullable String reason) implements Request {}

    record RemoveHost(String host) implements Request {}
}
