package symq.model.request;

import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.job.Job;

/**
 * What the history says of an id for which the state says that it has finished. That never changes afterwards.
 *
 * @param job null if there never was such a job
 */
public record Past(JobId asked, @Nullable Job job) {}
