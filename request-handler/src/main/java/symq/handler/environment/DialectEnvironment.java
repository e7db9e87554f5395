package symq.handler.environment;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.handler.launch.Launch;
import symq.model.JobId;
import symq.model.job.Dialect;
import symq.model.job.JobSpec;
import symq.model.job.Label;
import symq.model.job.Output;
import symq.model.resource.Chunk;
import symq.model.text.OsText;

/** What a job that was written for Grid Engine or Slurm finds around it, beside all that a PBS job finds. Pure. */
public final class DialectEnvironment {
    public static final String TASK_PID = "SLURM_TASK_PID";

    private static final List<String> OF_ORIGIN =
            List.of("HOME", "HOST", "LOGNAME", "MAIL", "PATH", "SHELL", "TZ", "WORKDIR");
    private static final String ARCHITECTURE =
            "lx-" + System.getProperty("os.arch").replace("aarch64", "arm64");

    private final Launch launch;
    private final Map<String, String> variables;

    private DialectEnvironment(Launch launch, Map<String, String> variables) {
        this.launch = launch;
        this.variables = variables;
    }

    /** For the script. Its tasks inherit these. */
    static void addTo(Map<String, String> variables, Launch launch) {
        var environment = new DialectEnvironment(launch, variables);
        Dialect dialect = dialect(launch);
        if (dialect != Dialect.PBS && !launch.payload().variables().containsKey("OMP_NUM_THREADS")) {
            // Only PBS sets it, and nproc would believe it.
            variables.remove("OMP_NUM_THREADS");
        }
        if (dialect != Dialect.PBS) {
            variables.put(Dialect.VARIABLE, dialect.word());
        }
        switch (dialect) {
            case PBS -> {}
            case GRID_ENGINE -> environment.addGridEngine();
            case SLURM -> new SlurmEnvironment(launch, variables).addJob();
        }
    }

    /** For the script and for each task. */
    static void addHostsOwn(Map<String, String> variables, Launch launch) {
        var environment = new DialectEnvironment(launch, variables);
        switch (dialect(launch)) {
            case PBS -> {
                // Such a script would otherwise write to, and clean up, the root directory.
                if (launch.order().spec().labels().foreign().stream()
                        .anyMatch(note -> note.text().startsWith("jobfs="))) {
                    environment.set("PBS_JOBFS", launch.scratch());
                }
            }
            case GRID_ENGINE -> {
                environment.set("HOSTNAME", launch.installation().host());
                environment.set("TMP", launch.scratch());
                environment.set("PE_HOSTFILE", hostFile(launch));
                environment.set("SGE_JOB_SPOOL_DIR", launch.files());
                environment.set("SGE_ROOT", launch.files());
                environment.set("SGE_BINARY_PATH", launch.installation().bin());
                environment.set("SGE_ARCH", ARCHITECTURE);
                environment.set("ARC", ARCHITECTURE);
            }
            case SLURM -> new SlurmEnvironment(launch, variables).addHostsOwn();
        }
    }

    /** The files that the variables name. */
    public static Map<Path, byte[]> files(Launch launch) {
        if (dialect(launch) != Dialect.GRID_ENGINE) {
            return Map.of();
        }
        var text = new StringBuilder();
        new Allocation(launch)
                .asked(Chunk::processors)
                .forEach((host, slots) -> text.append("%s %d %s@%s UNDEFINED\n"
                        .formatted(host, slots, launch.order().spec().queue(), host)));
        return Map.of(hostFile(launch), OsText.encode(text.toString()));
    }

    /** The lines of the node file, from which MPI takes its hosts and its number of ranks. */
    public static List<String> nodeFileHosts(Launch launch) {
        if (dialect(launch) != Dialect.SLURM || SlurmEnvironment.namesTasks(launch)) {
            return NodeFile.lines(launch.resources(), launch.order().slices()).stream()
                    .map(NodeFile.Line::host)
                    .toList();
        }
        return SlurmEnvironment.tasksPerHost(launch).entrySet().stream()
                .flatMap(host -> Collections.nCopies(host.getValue(), host.getKey()).stream())
                .toList();
    }

    /** The variable that is to hold the process's own id, which only the program that forks it can set. */
    public static List<String> pidVariables(Launch launch) {
        return dialect(launch) == Dialect.SLURM ? List.of(TASK_PID) : List.of();
    }

    /** What opens the job's {@code PATH}. Only Slurm's jobs have our {@code srun}, so it hides nobody else's. */
    public static String commandPath(Launch launch) {
        return (dialect(launch) == Dialect.SLURM ? SlurmEnvironment.commands(launch) + ":" : "")
                + launch.installation().bin();
    }

    /** Slurm runs no profile over an environment that it has passed on whole. */
    public static boolean wantsLogin(Launch launch) {
        return dialect(launch) != Dialect.SLURM || launch.payload().variables().containsKey("SLURM_GET_USER_ENV");
    }

    private void addGridEngine() {
        JobSpec spec = launch.order().spec();
        JobId job = launch.order().attempt().job();
        int hosts = new Allocation(launch).asked(Chunk::processors).size();
        set("JOB_ID", job.number());
        set("JOB_NAME", spec.name());
        set("REQUEST", spec.name());
        set("REQNAME", spec.name());
        set("QUEUE", spec.queue());
        set("NSLOTS", launch.resources().processors());
        set("NHOSTS", hosts);
        set("NQUEUES", hosts);
        set("RESTARTED", launch.order().attempt().number() > 1 ? 1 : 0);
        set("SGE_ACCOUNT", requireNonNullElse(spec.labels().get(Label.ACCOUNT), "sge"));
        set("SGE_CELL", "default");
        set("SGE_STDIN_PATH", "/dev/null");
        set("JOB_SCRIPT", launch.files().resolve(launch.jobId() + ".SC"));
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

    private static Dialect dialect(Launch launch) {
        return launch.order().spec().dialect();
    }

    private static Path hostFile(Launch launch) {
        return launch.files().resolve("pe_hostfile");
    }

    private void set(String name, @Nullable Object value) {
        if (value != null) {
            variables.put(name, value.toString());
        }
    }
}
