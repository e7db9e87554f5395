package symq.cli.status;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.model.Limits;
import symq.model.State;
import symq.model.job.Indices;
import symq.model.job.Job;
import symq.model.job.JobId;

/** An array's tasks, wherever each is kept: in the history, in the state, or only as an index. For one listing. */
final class TaskRows {
    private final Cluster cluster;
    private final Map<JobId, List<Job>> ended = new HashMap<>();
    private long listed;

    TaskRows(Cluster cluster) {
        this.cluster = cluster;
    }

    /** From a pass over the whole history, which saves another for each array. */
    void remember(Job task) {
        ended.computeIfAbsent(task.id().array(), _ -> new ArrayList<>()).add(task);
    }

    /** @param indices some of the array's */
    Stream<Job> of(State state, Job array, Indices indices) {
        if (listed + indices.size() > Limits.TASKS_NAMED_SINGLY) {
            throw new Failure(
                    Failure.GENERAL,
                    "cannot list %d tasks of %s: a listing's limit is %d; name a range, such as %d[1-1000]"
                            .formatted(
                                    indices.size(),
                                    array.id().on(state.site().name()),
                                    Limits.TASKS_NAMED_SINGLY,
                                    array.id().number()));
        }
        listed += indices.size();
        Map<JobId, Job> history = new HashMap<>();
        if (array.hasStarted()) {
            ended.computeIfAbsent(array.id(), cluster::finishedTasks).forEach(task -> history.put(task.id(), task));
        }
        return indices.stream()
                .mapToObj(array.id()::task)
                .map(id -> Optional.ofNullable(history.get(id))
                        .or(() -> array.outcome() == null ? state.jobOrTask(id) : Optional.empty())
                        .orElseGet(() -> array.droppedTask(id.index())));
    }
}
