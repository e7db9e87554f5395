package symq.app.tasks.mpi;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import symq.model.AttemptId;

/**
 * What goes in front of every task of one step. The words run with no shell, and the task's program takes over their
 * process, so its pid, streams, signals and status are those of an ordinary task. Pure.
 *
 * @param words before the program's, which must begin with its path
 * @param variables added to the task's, after {@code --export} has had its say. The task must have {@code SLURM_PROCID} too
 */
public record MpiPrefix(List<String> words, Map<String, String> variables) {
    /** In a task, this is the relay that is starting it, wherever that host has symq installed. */
    private static final List<String> WORDS = List.of("/proc/self/exe", "--pmi");

    /**
     * @param hosts the host of each task, by {@code SLURM_PROCID}
     * @param environment the caller's
     * @param keys gives 16 hexadecimal digits that nobody can guess, new each time
     */
    public static MpiPrefix of(
            MpiType type,
            AttemptId attempt,
            List<String> hosts,
            Map<String, String> environment,
            Supplier<String> keys) {
        List<String> nodes = hosts.stream().distinct().toList();
        // In a variable, since other users can read a process's arguments.
        String step = String.join(
                " ",
                mode(type, hosts.size(), environment),
                attempt + "." + keys.get(),
                Integer.toString(hosts.size()),
                ProcessMapping.of(hosts),
                nodes.stream().map(host -> host + " " + keys.get()).collect(Collectors.joining(" ")));
        Map<String, String> variables = new HashMap<>(Map.of("SYMQ_PMI_STEP", step));
        if (type == MpiType.PMI2 || type == MpiType.PMIX) {
            variables.put("SLURM_MPI_TYPE", type.name().toLowerCase(Locale.ROOT));
        }
        return new MpiPrefix(WORDS, variables);
    }

    private static String mode(MpiType type, int tasks, Map<String, String> environment) {
        // A single task is often a shell or a workflow's wrapper, which may run many MPI programs at once.
        if (tasks == 1 && (type == MpiType.ANY || type == MpiType.NONE)) {
            return "single";
        }
        if (type == MpiType.NONE) {
            return "off";
        }
        // With that variable Intel MPI calls through Slurm's library, and would find itself alone without the
        // descriptor.
        return type == MpiType.PMI2 || environment.containsKey("I_MPI_PMI_LIBRARY") ? "descriptor" : "port";
    }
}
