package symq.app.steps;

import java.util.List;
import java.util.Map;

/** What one step asks of its job. */
record StepDemand(Hosts hosts, Tasks tasks, Cpus cpus, Gpus gpus, boolean overlaps) {
    /**
     * @param among those that it may use, in the job's order
     * @param required those that it must use
     * @param most it gets as many as are free, from {@code least} on
     */
    record Hosts(List<String> among, List<String> required, int least, int most) {}

    sealed interface Tasks {}

    /** @param packs whether it fills each host in turn, rather than spreading them evenly */
    record InAll(int count, int mostPerHost, boolean packs) implements Tasks {}

    /** So many on each host that it gets. */
    record ByHost(Map<String, Integer> counts) implements Tasks {}

    /**
     * @param exact whether it takes only what its tasks need, and not all that the job has on its hosts
     * @param overcommits whether tasks may outnumber them
     */
    record Cpus(int perTask, int perGpu, boolean exact, boolean overcommits) {}

    record Gpus(Per per, int count) {
        static final Gpus ALL = new Gpus(Per.JOB, 0);

        enum Per {
            /** All that the job has on the step's hosts. */
            JOB,
            STEP,
            HOST,
            TASK,
            /** One for each {@code count} tasks. */
            TASKS
        }
    }
}
