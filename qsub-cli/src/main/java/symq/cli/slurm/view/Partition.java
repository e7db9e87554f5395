package symq.cli.slurm.view;

import java.util.List;
import symq.model.site.QueueSpec;
import symq.model.state.State;

/**
 * A queue as Slurm shows a partition.
 *
 * @param place in the site file
 * @param nodes those with a field that its jobs may use
 */
public record Partition(QueueSpec queue, int place, boolean isDefault, List<SlurmNode> nodes) {
    /** In the site file's order. */
    public static List<Partition> all(State state, List<SlurmNode> nodes) {
        List<QueueSpec> queues = state.site().usableQueues();
        String usual = state.site().defaultQueue().name();
        return queues.stream()
                .map(queue -> new Partition(
                        queue,
                        queues.indexOf(queue),
                        queue.name().equals(usual),
                        nodes.stream()
                                .filter(node -> state.machine().fieldsOn(node.name()).stream()
                                        .anyMatch(field -> queue.mayUse(field.name())))
                                .toList()))
                .toList();
    }

    public String name() {
        return queue.name();
    }

    public boolean isCalled(String given) {
        return name().equals(given) || queue.aliases().contains(given);
    }

    /** {@code UP}, {@code DOWN} if it starts no jobs, {@code DRAIN} if it takes none, and {@code INACTIVE} if both. */
    public String state() {
        if (queue.takesJobs()) {
            return queue.startsJobs() ? "UP" : "DOWN";
        }
        return queue.startsJobs() ? "DRAIN" : "INACTIVE";
    }

    /** Slurm's tiers begin at 1, and a queue's priority at 0. */
    public long tier() {
        return queue.priority() + 1L;
    }
}
