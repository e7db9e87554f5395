package symq.handler.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import symq.handler.shepherd.AttemptFiles;
import symq.handler.shepherd.ShepherdLink;
import symq.model.JobId;
import symq.model.job.Attempt;
import symq.spool.disk.Libc;

/** Ends jobs on this host with no handler, spool or disk space, by speaking to their shepherds. */
public final class LocalKill {
    private LocalKill() {}

    /**
     * Each attempt is later reported as ended by the signal.
     *
     * @param directory a {@link LocalWorkplace}'s
     * @return the jobs that were running here, and that the caller may end
     */
    public static List<JobId> kill(Path directory, List<JobId> jobs) {
        Set<JobId> wanted = Set.copyOf(jobs);
        return LocalAttempts.jobsOf(
                directory, files -> wanted.contains(files.attempt().job()) && tellToDie(files));
    }

    private static boolean tellToDie(AttemptFiles files) {
        try (ShepherdLink link = ShepherdLink.connect(files.marker()).orElse(null)) {
            // The shepherd checks for itself, but says nothing of a refusal.
            int caller = Libc.effectiveUid();
            boolean entitled = caller == 0
                    || Files.getAttribute(files.directory(), "unix:uid").equals(caller)
                    || Files.getAttribute(files.ownersFiles(), "unix:uid").equals(caller);
            return link != null && entitled && link.kill(ShepherdLink.ITS_OWN_DELAY, Attempt.Cause.DELETED);
        } catch (IOException unreachable) {
            return false;
        }
    }
}
