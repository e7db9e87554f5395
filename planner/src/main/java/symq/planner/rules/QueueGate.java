package symq.planner.rules;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import symq.model.job.Job;
import symq.model.site.Field;
import symq.model.site.QueueSpec;
import symq.model.state.State;

/** Holds the jobs of a stopped queue, keeps a job to its queue's fields, and gives it the queue's priority. */
final class QueueGate implements Gate {
    private final State state;
    private final Map<String, Verdict> byQueue = new HashMap<>();

    QueueGate(State state) {
        this.state = state;
    }

    @Override
    public Verdict judge(Job job) {
        return byQueue.computeIfAbsent(job.queue(), this::judge);
    }

    private Verdict judge(String name) {
        QueueSpec queue = state.queue(name).orElse(null);
        if (queue == null) {
            return Verdict.closed(new WaitReason.QueueGone(name), null);
        }
        if (!queue.startsJobs()) {
            return Verdict.closed(new WaitReason.QueueStopped(name), null);
        }
        Set<String> barred = queue.fields().isEmpty()
                ? Set.of()
                : state.machine().fields().stream()
                        .map(Field::name)
                        .filter(field -> !queue.mayUse(field))
                        .collect(Collectors.toSet());
        return new Verdict.Open(barred, List.of(), queue.priority());
    }
}
