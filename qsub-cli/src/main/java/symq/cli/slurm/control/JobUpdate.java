package symq.cli.slurm.control;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.Problems;
import symq.cli.command.Setting;
import symq.cli.option.Condition;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.OptionValues;
import symq.cli.option.Slots;
import symq.cli.request.JobChanges;
import symq.cli.slurm.SlurmErrors;
import symq.cli.slurm.SlurmOptions;
import symq.cli.slurm.SlurmValues;
import symq.cli.slurm.command.SlurmIds;
import symq.cli.slurm.command.SlurmSyntax;
import symq.model.dependency.Dependency;
import symq.model.job.Dialect;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.Label;
import symq.model.job.Output;
import symq.model.request.Alteration;
import symq.model.request.Change;
import symq.model.request.Request;
import symq.model.resource.Features;
import symq.model.text.Times;

/** {@code scontrol update JobId=12 Key=value...}. Most keys are read as the option of {@code sbatch} that says the same. */
final class JobUpdate {
    /** In the order in which a shortened key is tried. */
    private static final Map<String, String> OPTIONS = pairs("""
            JobId=id JobName=--job-name Name=--job-name Comment=--comment Account=--account QOS=--qos WCKey=--wckey
            TimeLimit=--time StartTime=--begin EligibleTime=--begin Partition=--partition ReservationName=--reservation
            Priority=--priority Nice=--nice Requeue=requeue Dependency=--dependency ArrayTaskThrottle=throttle
            Features=--constraint ExcNodeList=--exclude Licenses=--licenses MailType=--mail-type MailUser=--mail-user
            StdOut=--output StdErr=--error NumNodes=--nodes NumTasks=--ntasks NumCPUs=cpus CPUsPerTask=--cpus-per-task
            TasksPerNode=--ntasks-per-node MinCPUsNode=--mincpus MinMemoryNode=--mem MinMemoryCPU=--mem-per-cpu
            Gres=--gres TresPerNode=--gres ReqNodeList=--nodelist NodeList=--nodelist""");

    /** These reach the tasks of an array that have started, too. */
    private static final Set<String> WHILE_RUNNING = Set.of("--time", "--job-name", "--comment");

    private final Caller caller;
    private final Cluster cluster;
    private final NamedJobs named;

    /** By the option that each stands for. */
    private final Map<String, Setting> asked = new LinkedHashMap<>();

    private JobUpdate(Caller caller, Cluster cluster) {
        this.caller = caller;
        this.cluster = cluster;
        named = new NamedJobs(caller, cluster);
    }

    /** Whether these keys are about a job. */
    static boolean concerns(List<Setting> settings) {
        return settings.stream()
                .anyMatch(setting ->
                        Assignments.keyOf(setting, List.of("JobId", "JobName")).isPresent());
    }

    static int run(Caller caller, Cluster cluster, List<Setting> settings) {
        var update = new JobUpdate(caller, cluster);
        for (Setting setting : settings) {
            String option = Assignments.keyOf(setting, OPTIONS.keySet())
                    .map(OPTIONS::get)
                    .orElseThrow(() -> Assignments.unsupported(setting));
            update.asked.put(option, Setting.typed(option, setting.value()));
        }
        return update.apply();
    }

    private int apply() {
        // With no id, the name says which jobs are meant.
        Setting ids = asked.remove("id");
        Setting name = ids == null ? asked.remove("--job-name") : null;
        if (asked.isEmpty()) {
            SlurmSyntax.say(caller, "No changes specified");
            return Failure.GENERAL;
        }
        Optional.ofNullable(ids).map(Setting::value).ifPresent(named::addIds);
        Optional.ofNullable(name).map(Setting::value).ifPresent(named::addNamed);
        if (WHILE_RUNNING.containsAll(asked.keySet())) {
            named.addLiveTasks();
        }
        named.foldWaitingTasks();

        var alike = new LinkedHashMap<Alteration, List<Job>>();
        for (Job job : named.jobs()) {
            try {
                alike.computeIfAbsent(SlurmErrors.wording("", () -> changesTo(job)), _ -> new ArrayList<>())
                        .add(job);
            } catch (Failure wrong) {
                if (wrong.status() == Failure.USAGE) {
                    throw wrong;
                }
                String[] parts = wrong.getMessage().split(": ", 2);
                named.refuse(SlurmIds.shown(job.id()), parts[0], parts.length > 1 ? parts[1] : "");
            }
        }
        alike.forEach((change, jobs) -> named.ask(jobs, each -> new Request.Alter(each, change)));
        return named.status();
    }

    private Alteration changesTo(Job job) {
        var context =
                new OptionContext(caller, named.state(), cluster.now(), SlurmOptions::advice, _ -> {}, new Problems());
        var changes = new ArrayList<Change>();
        var shape = new JobShape(job.spec().resources());
        var plain = new ArrayList<Setting>();
        for (Setting setting : asked.values()) {
            if (!shape.read(setting)) {
                ownChange(setting, job).ifPresentOrElse(changes::add, () -> plain.add(setting));
            }
        }
        var options = new JobOptions(Dialect.SLURM, new Slots());
        SlurmOptions.read(plain, options, context);
        options.reportTo(context.problems());
        options.conditions.forEach((option, conditions) -> refuseThoseOfSubmission(option, conditions));
        if (options.stderr.isGiven()) {
            changes.add(new Change.Join(Output.Join.NONE));
        }
        changes.addAll(new JobChanges(options, cluster, context).of(job).changes());
        changes.addAll(shape.changes(context));
        return new Alteration(changes);
    }

    private static void refuseThoseOfSubmission(Setting option, List<Condition> conditions) {
        if (!conditions.stream()
                .allMatch(
                        each -> each instanceof Condition.OnJob on && on.kind() != Dependency.Kind.AFTER_COUNTERPART)) {
            throw option.illegal("singleton, aftercorr and '?' can be given only when the job is submitted");
        }
    }

    /** Empty for a key that means just what its option does. */
    private static Optional<Change> ownChange(Setting setting, Job job) {
        String value = setting.value();
        return Optional.ofNullable(
                switch (setting.name()) {
                    case "--time" ->
                        new Change.Walltime(
                                timeLimit(setting, job.spec().resources().walltime()));
                    case "requeue" -> new Change.Rerunnable(!value.equals("0"));
                    case "throttle" ->
                        new Change.MostRunning(value.equals("0") ? 0 : OptionValues.mostRunning(setting, value));
                    case "--priority" ->
                        value.equals("0")
                                ? new Change.Holds(Stream.concat(job.holds().stream(), Stream.of(Hold.USER))
                                        .distinct()
                                        .toList())
                                : null;
                    case "--comment" -> value.isEmpty() ? new Change.Labelled(Label.COMMENT, "") : null;
                    case "--constraint" -> value.isEmpty() ? new Change.NeededFeatures(Features.any()) : null;
                    case "--exclude" -> value.isEmpty() ? new Change.ExcludedHosts(List.of()) : null;
                    default -> null;
                });
    }

    /** A limit is never lifted from a running job, so the longest stands for none. */
    private static Duration timeLimit(Setting setting, @Nullable Duration old) {
        String value = setting.value();
        boolean relative = value.matches("[+-]\\d.*") && !value.equals("-1");
        Optional<Duration> length;
        try {
            length = SlurmValues.time(setting.withValue(relative ? value.substring(1) : value));
        } catch (Failure malformed) {
            throw new Failure(Failure.USAGE, "Invalid TimeLimit value: " + malformed.bareMessage());
        }
        if (!relative) {
            return length.orElse(Times.MAX);
        }
        Duration change = length.orElse(Duration.ZERO);
        Duration limit = old == null || old.equals(Times.MAX)
                ? Times.MAX
                : old.plus(value.startsWith("-") ? change.negated() : change);
        if (!limit.isPositive()) {
            throw new Failure(Failure.USAGE, "TimeLimit decrement larger than current time limit");
        }
        return limit;
    }

    private static Map<String, String> pairs(String text) {
        var pairs = new LinkedHashMap<String, String>();
        Stream.of(text.split("\\s+", -1)).map(pair -> pair.split("=", 2)).forEach(pair -> pairs.put(pair[0], pair[1]));
        return pairs;
    }
}
