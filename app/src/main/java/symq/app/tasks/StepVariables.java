package symq.app.tasks;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import symq.handler.environment.SlurmCounts;

/**
 * The variables that Slurm adds for the tasks of one {@code srun}. Pure.
 *
 * @param origin the host that it was called on
 * @param group the name of the owner's primary group
 */
record StepVariables(long id, SrunStep step, List<SrunStep.Share> shares, String origin, int umask, String group) {
    int tasks() {
        return shares.stream().mapToInt(SrunStep.Share::tasks).sum();
    }

    Map<String, String> common() {
        Map<String, String> variables = new HashMap<>();
        set(variables, id, "STEP_ID", "STEPID");
        set(variables, tasks(), "NTASKS", "NPROCS", "STEP_NUM_TASKS");
        set(variables, shares.size(), "NNODES", "STEP_NUM_NODES");
        set(
                variables,
                shares.stream().map(share -> share.node().host()).collect(Collectors.joining(",")),
                "STEP_NODELIST");
        set(
                variables,
                SlurmCounts.format(shares.stream().map(SrunStep.Share::tasks).toList()),
                "TASKS_PER_NODE",
                "STEP_TASKS_PER_NODE");
        step.cpus().ifPresent(cpus -> set(variables, cpus, "CPUS_PER_TASK"));
        step.perNode().ifPresent(each -> set(variables, each, "NTASKS_PER_NODE"));
        set(variables, group, "JOB_GROUP");
        set(variables, "block", "DISTRIBUTION");
        set(variables, "%04o".formatted(umask), "UMASK");
        // Hosts have only names here, and srun listens on no port.
        set(variables, origin, "LAUNCH_NODE_IPADDR", "SRUN_COMM_HOST");
        set(variables, 0, "SRUN_COMM_PORT", "STEP_LAUNCHER_PORT");
        variables.put("SRUN_DEBUG", "3");
        return variables;
    }

    /** For the tasks of one share, the first of which has this rank. */
    Map<String, String> onNode(int node, int firstRank) {
        Map<String, String> variables = common();
        set(variables, node, "NODEID");
        set(
                variables,
                IntStream.range(firstRank, firstRank + shares.get(node).tasks())
                        .mapToObj(Integer::toString)
                        .collect(Collectors.joining(",")),
                "GTIDS");
        return variables;
    }

    private static void set(Map<String, String> variables, Object value, String... names) {
        for (String name : names) {
            variables.put("SLURM_" + name, value.toString());
        }
    }
}
