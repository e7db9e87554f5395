package symq.planner.scheduling;

import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.job.JobSpec;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.state.State;

/**
 * All that decides where and when a job can start. Jobs of one shape start in the order submitted.
 *
 * @param component its id, if it is one: each is placed for its own application, so no two are alike
 */
record Shape(
        int uid,
        String queue,
        @Nullable String project,
        Resources request,
        int ownPriority,
        Set<String> failedOn,
        @Nullable JobId component) {
    /** Of what mostly tells a user's jobs apart. A plan hashes thousands, and the whole request is slow to hash. */
    @Override
    public int hashCode() {
        int hash = 31 * (31 * uid + queue.hashCode()) + Objects.hashCode(request.walltime());
        for (Chunk chunk : request.chunks()) {
            hash = 31 * (31 * (31 * hash + chunk.count()) + chunk.processors()) + Long.hashCode(chunk.memoryBytes());
            hash = 31 * hash + Objects.hashCode(chunk.host());
        }
        return 31 * (31 * (31 * hash + ownPriority) + Objects.hashCode(project)) + Objects.hashCode(component);
    }

    static Shape of(State state, Job job) {
        JobSpec spec = job.spec();
        return new Shape(
                job.owner().uid(),
                job.queue(),
                spec.demand().project(),
                spec.resources(),
                spec.demand().priority(),
                job.failedOn(),
                state.applicationOf(job.id()).isPresent() ? job.id() : null);
    }
}
