package symq.cli.dialect;

import java.time.ZonedDateTime;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Setting;
import symq.cli.command.Source;
import symq.model.User;
import symq.model.job.ArraySpec;
import symq.model.job.Dialect;
import symq.model.job.Indices;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.job.Outcome;
import symq.model.state.State;

/**
 * Turns one job's options into PBS's.
 *
 * @param history finds a finished job
 * @param defaultName the job's, unless an option names it
 * @param now in the caller's zone; it may refuse the option that asks
 */
public record Translation(
        State state,
        Function<JobId, Optional<Job>> history,
        User user,
        int umask,
        String defaultName,
        Function<Setting, ZonedDateTime> now,
        Consumer<String> warn) {
    private static final int RECENT_JOBS = 100;
    private static final Pattern OF_A_JOB =
            Pattern.compile("SYMQ_DIALECT|SLURMD?_.*|BASH_FUNC_srun%%|SGE_(O|TASK|STD(IN|OUT|ERR)|CWD)_.*"
                    + "|SRUN_DEBUG|SYMQ_STEP_COUNTER|SGE_(ACCOUNT|ROOT|CELL|ARCH|BINARY_PATH|JOB_SPOOL_DIR)|ARC|REQNAME|JOB_SCRIPT"
                    + "|JOB_(ID|NAME)|REQUEST|QUEUE|N(SLOTS|HOSTS|QUEUES)|RESTARTED|PE|PE_HOSTFILE|TMP|HOSTNAME");

    /** @param settings the directives, as that dialect spells them, and then the command line */
    public List<Setting> toPbs(Dialect dialect, List<Setting> settings) {
        List<Setting> read = dialect == Dialect.SLURM ? Sbatch.translate(settings, this) : settings;
        return GridEngine.translate(read, dialect == Dialect.GRID_ENGINE, this);
    }

    /** The variables that only the submitter can work out. */
    public static Map<String, String> variables(Dialect dialect, List<Setting> asWritten, @Nullable ArraySpec array) {
        Map<String, String> variables = new LinkedHashMap<>();

        if (dialect == Dialect.SLURM) {
            variables.putAll(Sbatch.variables(asWritten));
        }
        asWritten.stream().filter(setting -> setting.name().equals("-pe")).forEach(option -> {
            ParallelEnvironment parallel = ParallelEnvironment.parse(option);
            variables.put("PE", parallel.name());
            variables.put("NSLOTS", Integer.toString(parallel.slots()));
        });
        if (array != null && dialect != Dialect.PBS) {
            List<Indices.Run> runs = array.indices().runs();
            boolean slurm = dialect == Dialect.SLURM;
            variables.put(
                    slurm ? "SLURM_ARRAY_TASK_MIN" : "SGE_TASK_FIRST",
                    "" + runs.getFirst().first());
            variables.put(
                    slurm ? "SLURM_ARRAY_TASK_MAX" : "SGE_TASK_LAST",
                    "" + runs.getLast().last());
            variables.put(
                    slurm ? "SLURM_ARRAY_TASK_STEP" : "SGE_TASK_STEPSIZE",
                    "" + (runs.size() == 1 ? runs.getFirst().step() : 1));
            if (slurm) {
                variables.put("SLURM_ARRAY_TASK_COUNT", "" + array.indices().size());
            }
        }
        return variables;
    }

    /** Whether a variable describes a job of either system, so that a job submitted from it must not inherit it. */
    public static boolean describesJob(String variable) {
        return OF_A_JOB.matcher(variable).matches();
    }

    /** A wait for each of the user's unfinished jobs that has such a name. */
    List<Setting> afterJobsNamed(Predicate<String> name, Setting option) {
        return afterJobsNamed("afterany", name, option);
    }

    /** @param type of the dependency */
    List<Setting> afterJobsNamed(String type, Predicate<String> name, Setting option) {
        return state.jobs().stream()
                .filter(job -> job.owner().uid() == user.uid()
                        && !job.id().isTask()
                        && !job.spec().isRecurring()
                        && name.test(job.spec().name()))
                .map(job -> option.as("-W", "depend=" + type + ":" + job.id()))
                .toList();
    }

    /** Among the site's latest jobs, the user's last of each such name, if it has already failed. */
    List<JobId> lastFailedNamed(Predicate<String> name) {
        var seen = new HashSet<String>();
        return LongStream.iterate(state.nextJobNumber() - 1, number -> number > 0, number -> number - 1)
                .limit(RECENT_JOBS)
                .mapToObj(number -> state.resolve(JobId.of(number)))
                .flatMap(id -> state
                        .job(id)
                        .or(() -> Optional.ofNullable(state.past(id, history).job()))
                        .stream())
                .filter(job -> job.owner().uid() == user.uid()
                        && name.test(job.spec().name())
                        && seen.add(job.spec().name()))
                .filter(job -> hasFailed(job) && !state.hides(job))
                .map(Job::id)
                .toList();
    }

    private static boolean hasFailed(Job job) {
        Outcome outcome = job.outcome();
        return outcome != null && outcome.exitStatus() != null && outcome.exitStatus() != 0;
    }

    /** Empty while the site has no host. */
    OptionalInt mostProcessorsOnAHost() {
        return state.machine().hosts().stream()
                .mapToInt(state.machine()::processorsOn)
                .max();
    }

    static Setting byDefault(String option, String value) {
        return new Setting(option, value, Source.COMMAND_LINE);
    }
}
