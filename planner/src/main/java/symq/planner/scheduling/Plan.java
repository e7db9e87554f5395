package symq.planner.scheduling;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.job.JobId;
import symq.model.job.Slice;

/**
 * The jobs to start now. No two starts overlap, so any of them may be committed without the others.
 *
 * @param nextChange when the plan could change with no event; null if only an event can change it
 */
public record Plan(List<Start> starts, @Nullable Instant nextChange) {
    /**
     * @param slices in chunk order; the script runs in the first one's field
     * @param overdue whether it goes first because it has waited too long
     */
    public record Start(JobId job, List<Slice> slices, boolean overdue) {}
}
