package symq.handler.environment;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import symq.handler.launch.Installation;
import symq.handler.launch.Launch;
import symq.model.JobId;
import symq.model.host.Task;
import symq.model.job.JobSpec;
import symq.model.job.Label;
import symq.model.payload.Payload;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;

/** A job's variables: a clean base, then what its submitter passed, then those that describe the job. */
public final class JobEnvironment {
    private static final String BASE_PATH = "/usr/local/bin:/usr/bin:/bin";
    /** Only some jobs have these, and {@code qsub -V} from inside one must not hand them to the next. */
    private static final Set<String> OCCASIONAL = Set.of(
            "PBS_ACCOUNT",
            "PBS_ARRAYID",
            "PBS_ARRAY_ID",
            "PBS_ARRAY_INDEX",
            "PBS_GPUFILE",
            "PBS_O_INITDIR",
            "PBS_WALLTIME",
            "SYMQ_CARRIES_ON",
            "SYMQ_COMPONENT",
            "SYMQ_FIELD",
            "SYMQ_PROCESSOR",
            "SYMQ_RANK",
            "SYMQ_SEATS",
            "SYMQ_SIZE",
            "SYMQ_TOPOLOGY");

    /** These describe the submitter's shell or machine, so the job's own shell knows better. */
    private static final Set<String> SHELLS_OWN =
            Set.of("_", "PWD", "OLDPWD", "SHLVL", "SHELLOPTS", "BASHOPTS", "HOST", "HOSTNAME", "HOSTTYPE", "MACHTYPE");

    private final Launch launch;
    private final SortedMap<String, String> variables = new TreeMap<>();

    private JobEnvironment(Launch launch) {
        this.launch = launch;
    }

    public static SortedMap<String, String> of(Launch launch) {
        SortedMap<String, String> variables = withoutMpi(launch);
        MpiDefaults.addTo(variables, launch);
        new MessageCheck(launch).putIn(variables);
        return variables;
    }

    /** Those that a profile may not change: what the submitter passed, and what describes the job. Not mere defaults. */
    public static SortedMap<String, String> overProfiles(Launch launch) {
        var base = new JobEnvironment(launch);
        base.addBase();
        base.variables.keySet().removeAll(launch.payload().variables().keySet());

        SortedMap<String, String> variables = of(launch);
        variables.keySet().retainAll(withoutMpi(launch).keySet());
        variables.keySet().removeAll(base.variables.keySet());
        variables.keySet().removeAll(SHELLS_OWN);
        return variables;
    }

    private static SortedMap<String, String> withoutMpi(Launch launch) {
        var environment = new JobEnvironment(launch);
        environment.addBase();
        environment.addPassed();
        environment.addIdentity();
        environment.addResources();
        DialectEnvironment.addTo(environment.variables, launch);
        environment.addHostsOwn();
        environment.addInstallation();
        return environment.variables;
    }

    /** A task's: its caller's variables, which stand in the launch's payload, but for those that describe a host. */
    public static SortedMap<String, String> ofTask(Launch launch) {
        var environment = new JobEnvironment(launch);
        environment.variables.putAll(environment.gpus().defaults());
        environment.variables.putAll(launch.payload().variables());
        environment.variables.putAll(launch.installation().variables());
        environment.addHostsOwn();
        environment.addInstallation();
        MpiDefaults.addTo(environment.variables, launch);
        return environment.variables;
    }

    /**
     * A step's task's, in a job of any dialect. Its caller may be outside the job, or may pass nothing on, so it gets what it
     * lacks of the variables that describe the job.
     *
     * @param gpus those that it sees
     */
    public static SortedMap<String, String> ofMember(Launch launch, Task.Member member, List<Slice.GpuSlot> gpus) {
        var job = new JobEnvironment(launch);
        job.addIdentity();
        new SlurmEnvironment(launch, job.variables).addJob();
        job.variables.remove("PBS_O_INITDIR");

        SortedMap<String, String> variables = ofTask(launch);
        job.variables.forEach((name, value) -> variables.putIfAbsent(name, value));
        // A shell that finds no PATH uses its own, which one with only our commands would hide.
        if (!launch.payload().variables().containsKey("PATH")) {
            variables.remove("PATH");
        }
        var slurm = new SlurmEnvironment(launch, variables);
        slurm.addHostsOwn();
        slurm.addStepsGpus(gpus);
        new GpuVariables(launch, gpus).putIn(variables);
        variables.putAll(member.variables());
        return variables;
    }

    private void addBase() {
        set("HOME", launch.account().home());
        set("USER", launch.account().name());
        set("LOGNAME", launch.account().name());
        set("SHELL", launch.shell());
        set("PATH", BASE_PATH);
        set("LANG", launch.payload().variables().get("PBS_O_LANG"));
        variables.putAll(gpus().defaults());
        variables.putAll(launch.installation().variables());
    }

    private void addPassed() {
        variables.putAll(launch.payload().variables());
        variables.keySet().removeAll(OCCASIONAL);
        if (!launch.directory().equals(launch.order().spec().origin().directory())) {
            // Shells check it, but other programs believe it.
            variables.replace("PWD", launch.directory());
        }
    }

    private void addIdentity() {
        JobSpec spec = launch.order().spec();
        set("PBS_JOBID", launch.jobId());
        set("PBS_JOBNAME", spec.name());
        set("PBS_QUEUE", spec.queue());
        set("PBS_O_QUEUE", spec.queue());
        set("PBS_ACCOUNT", spec.labels().get(Label.ACCOUNT));
        set("PBS_ENVIRONMENT", "PBS_BATCH");
        set("ENVIRONMENT", "BATCH");
        set("PBS_JOBDIR", launch.account().home());
        set("PBS_O_INITDIR", launch.payload().directory());
        set("PBS_SERVER", launch.orders().siteName());
        set("PBS_O_SERVER", launch.orders().siteName());
        set("PBS_MOMPORT", 0);
        set("PBS_NODENUM", 0);
        set("PBS_VNODENUM", 0);
        set("PBS_TASKNUM", 1);
        set("SYMQ_ATTEMPT", launch.order().attempt().number());
        set("SYMQ_CARRIES_ON", launch.order().carriesOn() ? 1 : null);
        JobId job = launch.order().attempt().job();
        if (job.isTask()) {
            set("PBS_ARRAY_INDEX", job.index());
            set("PBS_ARRAYID", job.index());
            set("SGE_TASK_ID", job.index());
            set("PBS_ARRAY_ID", job.array().on(launch.orders().siteName()));
        }
    }

    private void addResources() {
        Resources resources = launch.resources();
        Chunk first = resources.chunks().getFirst();
        Duration walltime = resources.walltime();
        Map<String, Integer> held = new Allocation(launch).heldProcessors();
        boolean takesAll = takesAllThatItHolds(resources, held.size());
        int here = launch.claim().processors().size();
        int threads = takesAll ? here : first.ompThreads();
        set("NCPUS", threads);
        if (launch.payload().program() instanceof Payload.Components) {
            // One number that is inherited from the submitter cannot suit every component.
            variables.remove("OMP_NUM_THREADS");
            set("SYMQ_COMPONENT", launch.order().spec().name());
        }
        variables.putIfAbsent("OMP_NUM_THREADS", Integer.toString(Math.max(1, threads)));
        set(
                "PBS_NP",
                takesAll ? held.values().stream().mapToInt(Integer::intValue).sum() : resources.processors());
        set(
                "PBS_NUM_NODES",
                launch.order().slices().stream().map(Slice::host).distinct().count());
        set("PBS_NUM_PPN", takesAll ? here : first.processors());
        set("PBS_WALLTIME", walltime == null ? null : walltime.toSeconds());
    }

    /** An exclusive job that names no number of processors. One that does keeps its numbers, as in PBS. */
    private static boolean takesAllThatItHolds(Resources resources, int hosts) {
        Chunk first = resources.chunks().getFirst();
        return resources.sharing() != Resources.Sharing.SHARED
                && resources.ranks() == null
                && resources.chunks().size() == 1
                && first.count() == hosts
                && first.processors() == 1
                && first.ompThreads() == 1;
    }

    private void addHostsOwn() {
        set("PBS_JOBCOOKIE", launch.cookie());
        set("PBS_NODEFILE", launch.nodeFile());
        set("PBS_GPUFILE", launch.hasGpus() ? launch.gpuFile() : null);
        gpus().putIn(variables);
        set("SYMQ_SEATS", launch.seatsFile());
        set("TMPDIR", launch.scratch());
        DialectEnvironment.addHostsOwn(variables, launch);
    }

    private void addInstallation() {
        Installation installation = launch.installation();
        set("SYMQ_SPOOL", installation.spool());
        set("SYMQ_HOST", installation.host());
        String path = variables.getOrDefault("PATH", "");
        String commands = DialectEnvironment.commandPath(launch);
        if (!path.startsWith(commands + ":")) {
            set("PATH", commands + (path.isEmpty() ? "" : ":" + path));
        }
    }

    private GpuVariables gpus() {
        return new GpuVariables(launch, launch.claim().gpus());
    }

    private void set(String name, @Nullable Object value) {
        if (value != null) {
            variables.put(name, value.toString());
        }
    }
}
