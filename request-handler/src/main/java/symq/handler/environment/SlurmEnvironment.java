package symq.handler.environment;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.handler.launch.Launch;
import symq.model.JobId;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.job.Label;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;

/**
 * The variables that Slurm gives a script. Scripts build paths from them, so none that Slurm sets may be missing;
 * {@link MpiDefaults} keeps MPI from acting on them. Those that repeat an option come in the payload. Pure.
 */
final class SlurmEnvironment {
    private static final long MEGABYTE = 1 << 20;
    /** What Slurm counts for a job that has no time limit. */
    private static final Duration UNLIMITED = Duration.ofDays(365);

    private final Launch launch;
    private final Map<String, String> variables;

    SlurmEnvironment(Launch launch, Map<String, String> variables) {
        this.launch = launch;
        this.variables = variables;
    }

    /** The directory that has Slurm's commands. */
    static Path commands(Launch launch) {
        return launch.installation().bin().resolveSibling("slurm-bin");
    }

    /** A job that names no number of tasks has room for as many as its processors hold. */
    static Map<String, Integer> tasksPerHost(Launch launch) {
        var allocation = new Allocation(launch);
        if (namesTasks(launch)) {
            return allocation.asked(Chunk::mpiProcesses);
        }
        int cpusPerTask = Math.max(1, launch.resources().chunks().getFirst().ompThreads());
        Map<String, Integer> tasks = allocation.heldProcessors();
        tasks.replaceAll((_, processors) -> Math.max(1, processors / cpusPerTask));
        return tasks;
    }

    void addJob() {
        // The submitter may have been in a step of a real Slurm.
        variables.keySet().removeIf(name -> name.startsWith("SLURM_STEP"));
        addIdentity();
        addAllocation();
        addTimes();
        addSite();
        List.of("PROCID", "LOCALID", "NODEID", "GTIDS").forEach(name -> set("SLURM_" + name, 0));
    }

    void addHostsOwn() {
        String host = launch.installation().host();
        set("HOSTNAME", host);
        set("SLURMD_NODENAME", host);
        set("SLURM_TOPOLOGY_ADDR", host);
        set("SLURM_CPUS_ON_NODE", launch.claim().processors().size());
        if (launch.hasGpus()) {
            set("SLURM_GPUS_ON_NODE", launch.claim().gpus().size());
            set("SLURM_JOB_GPUS", devices(launch.claim().gpus()));
            set(
                    "SLURM_STEP_GPUS",
                    variables.containsKey("SLURM_STEPID")
                            ? devices(launch.claim().gpus())
                            : null);
        }
    }

    /** After {@link #addHostsOwn}. The step itself says how many it has on the host. */
    void addStepsGpus(List<Slice.GpuSlot> gpus) {
        variables.keySet().removeAll(List.of("SLURM_GPUS_ON_NODE", "SLURM_STEP_GPUS"));
        set("SLURM_STEP_GPUS", gpus.isEmpty() ? null : devices(gpus));
    }

    private String devices(List<Slice.GpuSlot> gpus) {
        return new GpuVariables(launch, gpus).hostNumbers();
    }

    private void addIdentity() {
        JobSpec spec = launch.order().spec();
        JobId job = launch.order().attempt().job();
        // Scripts name scratch directories after it, so it tells apart even tasks that have no numbers of their own.
        String id = spec.kind().equals(JobKind.TASK)
                ? job.number() + "_" + job.index()
                : Long.toString(spec.ownNumber(job));
        set("SLURM_JOB_ID", id);
        set("SLURM_JOBID", id);
        set("SLURM_JOB_NAME", spec.name());
        set("SLURM_JOB_PARTITION", spec.queue());
        set("SLURM_JOB_QOS", requireNonNullElse(spec.labels().get(Label.QOS), "normal"));
        set(
                "SLURM_JOB_ACCOUNT",
                requireNonNullElse(
                        spec.labels().get(Label.ACCOUNT), launch.account().name()));
        set("SLURM_JOB_USER", launch.account().name());
        set("SLURM_JOB_UID", Integer.toUnsignedString(launch.account().uid()));
        set("SLURM_JOB_GID", Integer.toUnsignedString(launch.account().gid()));
        set("SLURM_SUBMIT_DIR", spec.origin().directory());
        set("SLURM_SUBMIT_HOST", spec.origin().host());
        int restarts = launch.order().attempt().number() - 1;
        set("SLURM_RESTART_COUNT", restarts > 0 ? restarts : null);
        if (job.isTask()) {
            set("SLURM_ARRAY_JOB_ID", job.number());
            set("SLURM_ARRAY_TASK_ID", job.index());
        }
    }

    private void addAllocation() {
        Resources resources = launch.resources();
        Chunk first = resources.chunks().getFirst();
        Map<String, Integer> tasks = tasksPerHost(launch);
        set("SLURM_JOB_NODELIST", String.join(",", tasks.keySet()));
        set("SLURM_NODELIST", String.join(",", tasks.keySet()));
        set("SLURM_JOB_NUM_NODES", tasks.size());
        set("SLURM_NNODES", tasks.size());
        set("SLURM_TASKS_PER_NODE", SlurmCounts.format(List.copyOf(tasks.values())));
        set(
                "SLURM_JOB_CPUS_PER_NODE",
                SlurmCounts.format(
                        List.copyOf(new Allocation(launch).heldProcessors().values())));
        // The allocation has the last word, since the command line or qalter may have changed what the script asked.
        if (namesTasks(launch)) {
            int all = tasks.values().stream().mapToInt(Integer::intValue).sum();
            set("SLURM_NTASKS", all);
            set("SLURM_NPROCS", all);
        }
        if (variables.containsKey("SLURM_CPUS_PER_TASK") || first.ompThreads() > 1) {
            set("SLURM_CPUS_PER_TASK", first.ompThreads());
            set("SLURM_TRES_PER_TASK", "cpu=" + first.ompThreads());
        }
        if (resources.size().processMemoryBytes() > 0) {
            set("SLURM_MEM_PER_CPU", resources.size().processMemoryBytes() / MEGABYTE);
        } else if (first.memoryBytes() > 0 && !variables.containsKey("SLURM_MEM_PER_GPU")) {
            set("SLURM_MEM_PER_NODE", first.memoryBytes() / MEGABYTE);
        }
    }

    private void addTimes() {
        Duration limit = requireNonNullElse(launch.resources().walltime(), UNLIMITED);
        set("SLURM_JOB_START_TIME", launch.now().getEpochSecond());
        set("SLURM_JOB_END_TIME", launch.now().getEpochSecond() + limit.toSeconds());
    }

    private void addSite() {
        String site = launch.orders().siteName();
        set("SLURM_CLUSTER_NAME", site);
        set("SLURM_WORKING_CLUSTER", site + ":" + launch.installation().host() + ":0:0:0");
        set("SLURM_NODE_ALIASES", "(null)");
        set("SLURM_TOPOLOGY_ADDR_PATTERN", "node");
        set("SLURM_PRIO_PROCESS", 0);
        set("SLURM_OOM_KILL_STEP", 0);
        // With no configuration, a real scancel $SLURM_JOB_ID cannot reach another cluster's job of that number.
        variables.putIfAbsent("SLURM_CONF", "/dev/null");
    }

    static boolean namesTasks(Launch launch) {
        Map<String, String> asked = launch.payload().variables();
        return asked.containsKey("SLURM_NTASKS")
                || asked.containsKey("SLURM_NTASKS_PER_NODE")
                || new Allocation(launch)
                        .asked(Chunk::mpiProcesses).values().stream().anyMatch(tasks -> tasks > 1);
    }

    private void set(String name, @Nullable Object value) {
        if (value != null) {
            variables.put(name, value.toString());
        }
    }
}
