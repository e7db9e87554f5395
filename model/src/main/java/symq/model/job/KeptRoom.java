package symq.model.job;

import java.time.Instant;
import java.util.List;
import symq.model.JobId;
import symq.model.resource.Slice;

/**
 * The place that others are leaving for a waiting job. Nothing else starts there, and the job's site-wide resources are kept
 * with it. It is in the ledger so that no manager has to remember why they left.
 *
 * @param displaced those that were preempted for it; none if it fits in what others were leaving anyway
 * @param clearBy the end of the longest grace under way when it was made. Jobs whose walltimes end them sooner are waited for
 */
public record KeptRoom(JobId job, String queue, List<Slice> slices, List<JobId> displaced, Instant clearBy) {}
