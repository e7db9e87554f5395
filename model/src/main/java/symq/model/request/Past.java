package symq.model.request;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import symq.model.State;
import symq.model.job.Job;
import symq.model.job.JobId;

/**
 * What the history says of an id for which {@link State#hasFinished} is true. That never changes afterwards.
 *
 * @param job null if there never was such a job
 */
public record Past(JobId asked, @Nullable Job job) {
    /** A bare number finds an array too, and a task that was deleted unstarted is told from its array. */
    public static Past find(State state, JobId id, Function<JobId, Optional<Job>> history) {
        Optional<Job> job = history.apply(id);
        if (job.isEmpty() && id.isTask()) {
            job = state.job(id.array())
                    .or(() -> history.apply(id.array()))
                    .filter(array -> array.indices().has(id.index()))
                    .map(array -> array.droppedTask(id.index()));
        } else if (job.isEmpty() && !id.isArray()) {
            job = history.apply(id.array());
        }
        return new Past(id, job.orElse(null));
    }
}
