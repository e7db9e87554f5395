package symq.cli.status.selection;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.job.Job;
import symq.model.state.State;

/** An array's tasks, wherever each is kept: in the history, in the state, or only as an index. For one listing. */
final class TaskRows {
    private final Cluster cluster;
    private final Map<JobId, Map<Integer, Job>> ended = new HashMap<>();
    private long listed;

    TaskRows(Cluster cluster) {
        this.cluster = cluster;
    }

    /** From a pass over the whole history, which saves another for each array. */
    void remember(Job task) {
        ended.computeIfAbsent(task.id().array(), _ -> new HashMap<>())
                .put(task.id().index(), task);
    }

    /** Finds a task by its index, for these of the array's. */
    IntFunction<Job> of(State state, Job array, Indices indices) {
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
        if (array.hasStarted() && !ended.containsKey(array.id())) {
            ended.put(array.id(), new HashMap<>());
            cluster.finishedTasks(array.id()).forEach(this::remember);
        }
        Map<Integer, Job> history = ended.getOrDefault(array.id(), Map.of());
        return index -> Optional.ofNullable(history.get(index))
                .or(() -> array.outcome() == null ? state.jobOrTask(array.id().task(index)) : Optional.empty())
                .orElseGet(() -> array.droppedTask(index));
    }
}
