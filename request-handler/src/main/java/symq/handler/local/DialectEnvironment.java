package symq.handler.local;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import symq.model.job.Chunk;
import symq.model.job.Dialect;
import symq.model.job.JobId;
import symq.model.job.JobSpec;
import symq.model.job.NodeFile;
import symq.model.job.Output;
import symq.model.job.Payload;
import symq.model.job.Resources;
import symq.model.text.OsText;

/** What a job that was written for Grid Engine or Slurm finds around it, beside all that a PBS job finds. Pure. */
final class DialectEnvironment {
    /** With any of these, an MPI would ask the real system for its hosts, or launch through it. */
    private static final Set<String> MISLEADING =
            Set.of("SGE_ROOT", "ARC", "SLURM_JOBID", "SLURM_NODELIST", "SLURM_STEP_ID", "SLURM_STEPID");

    private static final List<String> OF_ORIGIN =
            List.of("HOME", "HOST", "LOGNAME", "MAIL", "PATH", "SHELL", "TZ", "WORKDIR");
    private static final long MEGABYTE = 1 << 20;

    private final Launch launch;
    private final Map<String, String> variables;

    private DialectEnvironment(Launch launch, Map<String, String> variables) {
        this.launch = launch;
        this.variables = variables;
    }

    /** For the script. Its tasks inherit these. */
    static void addTo(Map<String, String> variables, Launch launch) {
        var environment = new DialectEnvironment(launch, variables);
        switch (dialect(launch)) {
            case PBS -> {}
            case GRID_ENGINE -> environment.addGridEngine();
            case SLURM -> environment.addSlurm();
        }
    }

    /** For the script and for each task. */
    static void addHostsOwn(Map<String, String> variables, Launch launch) {
        var environment = new DialectEnvironment(launch, variables);
        switch (dialect(launch)) {
            case PBS -> {}
            case GRID_ENGINE -> {
                environment.set("HOSTNAME", launch.installation().host());
                environment.set("TMP", launch.scratch());
                environment.set("PE_HOSTFILE", hostFile(launch));
            }
            case SLURM -> {
                environment.set("SLURMD_NODENAME", launch.installation().host());
                environment.set(
                        "SLURM_CPUS_ON_NODE", launch.claim().processors().size());
                environment.set(
                        "SLURM_GPUS_ON_NODE",
                        launch.hasGpus() ? launch.claim().gpus().size() : null);
            }
        }
    }

    /** The files that the variables name. */
    static Map<Path, byte[]> files(Launch launch) {
        if (dialect(launch) != Dialect.GRID_ENGINE) {
            return Map.of();
        }
        var text = new StringBuilder();
        perHost(launch, Chunk::processors)
                .forEach((host, slots) -> text.append("%s %d %s@%s UNDEFINED\n"
                        .formatted(host, slots, launch.order().spec().queue(), host)));
        return Map.of(hostFile(launch), OsText.encode(text.toString()));
    }

    /** What opens the job's {@code PATH}. Only Slurm's jobs have our {@code srun}, so it hides nobody else's. */
    static String commandPath(Launch launch) {
        return launch.installation().bin() + (dialect(launch) == Dialect.SLURM ? ":" + slurmCommands(launch) : "");
    }

    /** Slurm runs no profile over an environment that it has passed on whole. */
    static boolean wantsLogin(Launch launch) {
        return dialect(launch) != Dialect.SLURM || launch.payload().variables().containsKey("SLURM_GET_USER_ENV");
    }

    private void addGridEngine() {
        JobSpec spec = launch.order().spec();
        JobId job = launch.order().attempt().job();
        int hosts = perHost(launch, Chunk::processors).size();
        variables.keySet().removeAll(MISLEADING);
        set("JOB_ID", job.number());
        set("JOB_NAME", spec.name());
        set("REQUEST", spec.name());
        set("QUEUE", spec.queue());
        set("NSLOTS", launch.resources().processors());
        set("NHOSTS", hosts);
        set("NQUEUES", hosts);
        set("RESTARTED", launch.order().attempt().number() > 1 ? 1 : 0);
        set("SGE_ACCOUNT", spec.labels().account());
        set("SGE_CWD_PATH", launch.directory());
        set(
                "SGE_STDOUT_PATH",
                Output.expand(spec.output().stdoutTarget(), job, launch.orders().siteName()));
        set(
                "SGE_STDERR_PATH",
                Output.expand(spec.output().stderrTarget(), job, launch.orders().siteName()));
        OF_ORIGIN.forEach(name -> set("SGE_O_" + name, variables.get("PBS_O_" + name)));
        if (!job.isTask()) {
            List.of("ID", "FIRST", "LAST", "STEPSIZE").forEach(name -> set("SGE_TASK_" + name, "undefined"));
        }
    }

    private void addSlurm() {
        JobSpec spec = launch.order().spec();
        JobId job = launch.order().attempt().job();
        variables.keySet().removeAll(MISLEADING);
        // Scripts name scratch directories after it, so each task of an array must have its own.
        set("SLURM_JOB_ID", job.number() + (job.isTask() ? "_" + job.index() : ""));
        set("SLURM_JOB_NAME", spec.name());
        set("SLURM_JOB_PARTITION", spec.queue());
        set("SLURM_JOB_ACCOUNT", spec.labels().account());
        set("SLURM_JOB_USER", launch.account().name());
        set("SLURM_CLUSTER_NAME", launch.orders().siteName());
        set("SLURM_SUBMIT_DIR", spec.origin().directory());
        set("SLURM_SUBMIT_HOST", spec.origin().host());
        int restarts = launch.order().attempt().number() - 1;
        set("SLURM_RESTART_COUNT", restarts > 0 ? restarts : null);
        List.of("PROCID", "LOCALID", "NODEID").forEach(name -> set("SLURM_" + name, 0));
        if (job.isTask()) {
            set("SLURM_ARRAY_JOB_ID", job.number());
            set("SLURM_ARRAY_TASK_ID", job.index());
        }
        addSlurmAllocation();
        if (scriptLogsIn()) {
            // Debian's /etc/profile sets PATH afresh, but bash keeps an exported function.
            set("BASH_FUNC_srun%%", "() { " + Shells.quote(slurmCommands(launch).resolve("srun")) + " \"$@\"; }");
        }
    }

    private void addSlurmAllocation() {
        Resources resources = launch.resources();
        Chunk first = resources.chunks().getFirst();
        Map<String, Integer> tasks = perHost(launch, Chunk::mpiProcesses);
        int allTasks = tasks.values().stream().mapToInt(Integer::intValue).sum();
        set("SLURM_JOB_NODELIST", String.join(",", tasks.keySet()));
        set("SLURM_JOB_NUM_NODES", tasks.size());
        set("SLURM_NNODES", tasks.size());
        set("SLURM_NTASKS", allTasks);
        set("SLURM_NPROCS", allTasks);
        set("SLURM_TASKS_PER_NODE", runs(List.copyOf(tasks.values())));
        set(
                "SLURM_JOB_CPUS_PER_NODE",
                runs(List.copyOf(perHost(launch, Chunk::processors).values())));
        set("SLURM_CPUS_PER_TASK", first.ompThreads());
        if (resources.processMemoryBytes() > 0) {
            set("SLURM_MEM_PER_CPU", resources.processMemoryBytes() / MEGABYTE);
        } else if (first.memoryBytes() > 0) {
            set("SLURM_MEM_PER_NODE", first.memoryBytes() / MEGABYTE);
        }
    }

    private boolean scriptLogsIn() {
        return launch.payload().program() instanceof Payload.Script script
                && String.join(" ", Shells.interpreter(script.text(), launch.shell()))
                        .matches(".*bash\\s+(-\\w*l\\w*|--login)\\b.*");
    }

    /** As Slurm writes 4, 4 and 3: {@code 4(x2),3}. */
    private static String runs(List<Integer> counts) {
        var text = new StringJoiner(",");
        int start = 0;
        for (int at = 1; at <= counts.size(); at++) {
            if (at == counts.size() || !counts.get(at).equals(counts.get(start))) {
                text.add(counts.get(start) + (at - start > 1 ? "(x" + (at - start) + ")" : ""));
                start = at;
            }
        }
        return text.toString();
    }

    private static Map<String, Integer> perHost(Launch launch, ToIntFunction<Chunk> amount) {
        Map<String, Integer> sums = new LinkedHashMap<>();
        NodeFile.chunks(launch.resources(), launch.order().slices())
                .forEach(line -> sums.merge(line.host(), amount.applyAsInt(line.chunk()), Integer::sum));
        return sums;
    }

    private static Dialect dialect(Launch launch) {
        return Dialect.of(launch.payload().variables());
    }

    private static Path hostFile(Launch launch) {
        return launch.files().resolve("pe_hostfile");
    }

    private static Path slurmCommands(Launch launch) {
        return launch.installation().bin().resolveSibling("slurm-bin");
    }

    private void set(String name, @Nullable Object value) {
        if (value != null) {
            variables.put(name, value.toString());
        }
    }
}
