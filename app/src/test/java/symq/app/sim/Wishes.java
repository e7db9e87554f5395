package symq.app.sim;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import symq.model.JobId;
import symq.model.User;
import symq.model.job.JobSpec;
import symq.spool.requests.Letter;

/**
 * What users have asked for, and had the right to. It is noted before they ask, since a request may take effect and never be
 * answered.
 */
final class Wishes {
    record Submission(User owner, JobSpec spec, boolean held) {}

    private final Map<String, Submission> byName = new HashMap<>();
    private final Map<Long, Submission> byNumber = new HashMap<>();
    private final Set<JobId> deleted = new HashSet<>();
    private final Set<JobId> deletedByForce = new HashSet<>();
    private final Set<JobId> rerunByForce = new HashSet<>();
    private final Set<JobId> released = new HashSet<>();

    void submitting(User user, Letter.Submission submission) {
        byName.put(submission.spec().name(), new Submission(user, submission.spec(), submission.held()));
    }

    /** The ledger has a job of this name. A recurring job's firings have its name. */
    void became(String name, JobId id) {
        byNumber.put(id.number(), byName.get(name));
    }

    Submission behind(JobId id) {
        return byNumber.get(id.number());
    }

    boolean mayChange(User user, JobId id) {
        return user.equals(World.SERVICE)
                || user.equals(World.OPERATOR)
                || user.equals(behind(id).owner());
    }

    void deleting(User user, JobId id, boolean force) {
        note(deleted, user, id);
        if (force) {
            note(deletedByForce, user, id);
        }
    }

    void forcingRerun(User user, JobId id) {
        note(rerunByForce, user, id);
    }

    void releasing(User user, JobId id) {
        note(released, user, id);
    }

    boolean maybeDeleted(JobId id) {
        return covers(deleted, id);
    }

    boolean maybeDeletedByForce(JobId id) {
        return covers(deletedByForce, id);
    }

    boolean maybeRerunByForce(JobId id) {
        return covers(rerunByForce, id);
    }

    boolean maybeReleased(JobId id) {
        return covers(released, id);
    }

    private void note(Set<JobId> jobs, User user, JobId id) {
        if (mayChange(user, id)) {
            jobs.add(id);
        }
    }

    private static boolean covers(Set<JobId> jobs, JobId id) {
        return jobs.contains(id) || jobs.contains(id.array());
    }
}
