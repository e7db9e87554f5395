package symq.app.steps;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import symq.app.steps.StepPlacer.Part;
import symq.cli.slurm.view.HostRanges;
import symq.handler.environment.SlurmCounts;

/** The variables of a step's tasks, less those that their host adds. Pure. */
final class StepVariables {
    /** These stand in a variable of the same name, if they were given. */
    private static final List<String> ECHOED = List.of("cpus-per-task", "ntasks-per-node", "distribution");

    /**
     * @param host the one that {@code srun} was called on
     * @param group the name of the owner's primary group
     */
    record Origin(String host, int umask, String group) {}

    private final Map<String, String> common = new HashMap<>();

    StepVariables(int step, List<Part> parts, SrunOptions options, Origin origin) {
        int tasks = parts.stream().mapToInt(Part::tasks).sum();
        String counts = SlurmCounts.format(parts.stream().map(Part::tasks).toList());
        set(common, step, "STEP_ID", "STEPID");
        set(common, tasks, "STEP_NUM_TASKS");
        set(common, parts.size(), "STEP_NUM_NODES");
        set(common, counts, "STEP_TASKS_PER_NODE");
        set(
                common,
                HostRanges.fold(parts.stream().map(part -> part.host().name()).toList()),
                "STEP_NODELIST");
        if (!options.has("--preserve-env")) {
            set(common, tasks, "NTASKS", "NPROCS");
            set(common, parts.size(), "NNODES", "JOB_NUM_NODES");
            set(common, counts, "TASKS_PER_NODE");
        }
        set(common, tasks > parts.size() ? "block" : "cyclic", "DISTRIBUTION");
        for (String name : ECHOED) {
            options.setting("--" + name)
                    .ifPresent(option ->
                            set(common, option.value(), name.replace('-', '_').toUpperCase(Locale.ROOT)));
        }
        Map.of("--label", "LABELIO", "--overcommit", "OVERCOMMIT").forEach((option, name) -> {
            if (options.has(option)) {
                set(common, 1, name);
            }
        });
        set(common, origin.group(), "JOB_GROUP");
        set(common, "%04o".formatted(origin.umask()), "UMASK");
        // Hosts have only names here, and srun listens on no port.
        set(common, origin.host(), "LAUNCH_NODE_IPADDR", "SRUN_COMM_HOST");
        set(common, 0, "SRUN_COMM_PORT", "STEP_LAUNCHER_PORT");
        common.put("SRUN_DEBUG", "3");
    }

    /**
     * @param node the place of the host among the step's
     * @param ranks those on it
     */
    Map<String, String> onHost(Part part, int node, List<Integer> ranks) {
        Map<String, String> variables = new HashMap<>(common);
        set(variables, node, "NODEID");
        set(variables, ranks.stream().map(String::valueOf).collect(Collectors.joining(",")), "GTIDS");
        set(variables, part.processors().size(), "CPUS_ON_NODE");
        if (!part.gpus().isEmpty()) {
            set(variables, part.gpus().size(), "GPUS_ON_NODE");
        }
        return variables;
    }

    static Map<String, String> ofTask(Map<String, String> onHost, int rank, int local) {
        Map<String, String> variables = new HashMap<>(onHost);
        set(variables, rank, "PROCID");
        set(variables, local, "LOCALID");
        return variables;
    }

    /** What {@code --export} passes on. Slurm's own variables always go, and a name that is not set is passed over. */
    static Map<String, String> exported(String list, Map<String, String> environment) {
        List<String> items = items(list);
        Map<String, String> variables = new LinkedHashMap<>(environment);
        if (items.stream().noneMatch("ALL"::equalsIgnoreCase)) {
            variables.keySet().removeIf(name -> !name.startsWith("SLURM_"));
        }
        for (String item : items) {
            String[] parts = item.split("=", 2);
            String value = parts.length == 2 ? parts[1] : environment.get(item);
            if (value != null && !parts[0].isEmpty()) {
                variables.put(parts[0], value);
            }
        }
        return variables;
    }

    /** Commas part them, but not between quotes. */
    private static List<String> items(String list) {
        var items = new ArrayList<>(List.of(new StringBuilder()));
        char quote = 0;
        for (int at = 0; at < list.length(); at++) {
            char character = list.charAt(at);
            if (character == quote) {
                quote = 0;
            } else if (quote == 0 && (character == '"' || character == '\'') && list.indexOf(character, at + 1) > 0) {
                quote = character;
            } else if (quote == 0 && character == ',') {
                items.add(new StringBuilder());
            } else {
                items.getLast().append(character);
            }
        }
        return items.stream().map(StringBuilder::toString).toList();
    }

    private static void set(Map<String, String> variables, Object value, String... names) {
        for (String name : names) {
            variables.put("SLURM_" + name, value.toString());
        }
    }
}
