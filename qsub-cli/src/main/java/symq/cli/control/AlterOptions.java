package symq.cli.control;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Digits;
import symq.cli.command.Failure;
import symq.cli.command.HoldLetters;
import symq.cli.command.JobLookup;
import symq.cli.command.Setting;
import symq.cli.command.Settings;
import symq.cli.command.Syntax;
import symq.cli.option.ArrayOptions;
import symq.cli.option.DependOption;
import symq.cli.option.Extras;
import symq.cli.option.InputFiles;
import symq.cli.option.JobPaths;
import symq.cli.option.OptionValues;
import symq.cli.option.StageOptions;
import symq.cli.option.StartTime;
import symq.cli.resource.Resizing;
import symq.cli.resource.ResourceList;
import symq.cli.wording.DependWords;
import symq.cli.wording.PbsError;
import symq.cli.wording.Remarks;
import symq.model.Limits;
import symq.model.job.ArraySpec;
import symq.model.job.Depend;
import symq.model.job.Dependency;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.request.Alteration;
import symq.model.request.Change;
import symq.model.resource.Size;
import symq.model.state.State;
import symq.model.text.Names;

/** Reads {@code qalter}'s options with {@code qsub}'s parsers, and works out what they mean for a job. */
public final class AlterOptions {
    public static final Syntax SYNTAX = Syntax.of(
                    "qalter",
                    "qalter OPTION... ID...",
                    "Changes jobs. The values are written as for qsub, and what is not named stays. Of a running job,"
                            + " only walltime, cput and holds can change, and only an operator can raise a limit.")
            .option("-l", "LIST", "resources: walltime=2:00:00,mem=8gb or select=2:ncpus=8")
            .option("-N", "NAME", "the job's name; its output files keep theirs")
            .option("-q", "QUEUE", "the queue, as qmove")
            .option("-o", "PATH", "file or directory for standard output")
            .option("-e", "PATH", "file or directory for standard error")
            .option("-j", "oe|eo|n", "join both streams into the output file, the error file, or not")
            .option("-a", "TIME", "start no sooner than [[[[CC]YY]MM]DD]hhmm[.SS]")
            .option("-h", "uos|n", "all the holds that the job is to have; n for none")
            .option("-p", "N", "priority among the owner's jobs, -1024 to 1023")
            .option("-r", "y|n", "whether the job may run again")
            .option("-t", "%N", "how many of an array's tasks may run at once")
            .option("-A", "ACCOUNT", "an account label")
            .option("-P", "PROJECT", "a project label")
            .option("-m", "EVENTS", "when mail is sent")
            .option("-M", "ADDRESSES", "where mail is sent")
            .option("-k", "STREAMS", "recorded; output always goes straight to its file")
            .option(
                    "-W",
                    "LIST",
                    "depend=afterok:12 replaces the dependencies, and depend= drops them; max_run_subjobs=N; umask=022")
            .unsupported("-J", "changing an array's indices")
            .unsupported("-v", "changing a job's variables")
            .unsupported("-V", "changing a job's variables")
            .unsupported("-S", "changing a job's shell")
            .unsupported("-d", "changing where a job starts")
            .unsupported("-F", "changing a script's arguments")
            .unsupported("-u", "changing a job's owner")
            .unsupported("-c", "checkpoints")
            .unsupported("-R", "changing which output files are removed")
            .unsupported("--cron", "changing when a job recurs")
            .unsupported("--launch", "changing a launch key")
            .examples(
                    "qalter -l walltime=4:00:00 12",
                    "qalter -N fit -l ncpus=8,mem=16gb 12 13",
                    "qalter -W depend=afterok:11 12",
                    "qalter -t %20 '14[]'")
            .build();

    private static final List<String> ALTERABLE_EXTRAS = List.of("depend", "max_run_subjobs", "umask");

    private final Caller caller;
    private final Cluster cluster;
    private final State state;
    private final Settings settings;
    private final Set<String> warned = new HashSet<>();
    private final ResourceList resources;
    private final Extras extras;
    private final @Nullable List<Dependency> depend;

    /** Shared, so that all jobs get the same start time. */
    private final Instant now;

    private AlterOptions(Caller caller, Cluster cluster, State state, Settings settings) {
        this.caller = caller;
        this.cluster = cluster;
        this.state = state;
        this.settings = settings;
        now = cluster.now();
        extraItems()
                .filter(item -> item.value().isEmpty()
                        ? StageOptions.NAMES.contains(item.name())
                        : !ALTERABLE_EXTRAS.contains(item.name()))
                .findFirst()
                .ifPresent(item -> {
                    throw item.refuse(
                            Failure.USAGE,
                            "-W " + Names.brief(item.name()) + " cannot be altered; only "
                                    + String.join(", ", ALTERABLE_EXTRAS) + " can");
                });
        extras = Extras.of(settings.all("-W"));
        resources = ResourceList.ofJob(settings.all("-l"), _ -> {});
        depend = extras.depend().isEmpty() ? null : conditions(extras.depend());
    }

    /** @throws Failure for a value that is wrong whatever the job */
    static AlterOptions of(Caller caller, Cluster cluster, Arguments arguments) {
        if (arguments.options().isEmpty()) {
            throw Failure.usage("no option says what to change");
        }
        var options = new AlterOptions(caller, cluster, cluster.state(), Settings.of(List.of(), arguments));
        var _ = options.alteration(null, null, null);
        return options;
    }

    /** The same options, after another look at the jobs that they name. */
    AlterOptions afresh() {
        return new AlterOptions(caller, cluster, cluster.freshState(), settings);
    }

    /** @throws Failure if the options do not suit this job */
    Alteration alterationOf(Job job) {
        Alteration change = alteration(
                new Resizing(
                                resources,
                                job.spec().resources(),
                                state.queue(job.queue()).orElse(null),
                                this::warn)
                        .size(),
                settings.has("-o") ? output(job, Output.Join.INTO_STDOUT).stdout() : null,
                settings.has("-e") ? output(job, Output.Join.INTO_STDERR).stderr() : null);
        if (settings.has("-o") || settings.has("-e") || settings.has("-j")) {
            cluster.payload(job)
                    .ifPresent(payload -> new InputFiles(
                                    caller::inspect,
                                    job.spec(),
                                    payload,
                                    state.site().name())
                            .refuseAsOutput(change.applyTo(job.spec()).output()));
        }
        return change;
    }

    private Alteration alteration(@Nullable Size size, @Nullable String stdout, @Nullable String stderr) {
        boolean newUmask = extraItems().anyMatch(item -> item.name().equals("umask"));
        var changes = new ArrayList<Change>(OptionValues.labels(settings));
        Stream.of(
                        settings.last("-N").map(OptionValues::name).map(Change.Name::new),
                        settings.last("-q").map(option -> new Change.Queues(List.of(queue(option)))),
                        Optional.ofNullable(size).map(Change.Room::new),
                        resources.time("walltime").map(Change.Walltime::new),
                        resources.time("cput").map(Change.CpuTime::new),
                        Optional.ofNullable(stdout).map(Change.Stdout::new),
                        Optional.ofNullable(stderr).map(Change.Stderr::new),
                        settings.last("-j").map(OptionValues::join).map(Change.Join::new),
                        Optional.ofNullable(newUmask ? extras.umask() : null).map(Change.Umask::new),
                        settings.last("-p").map(OptionValues::priority).map(Change.Priority::new),
                        settings.last("-r").map(OptionValues::rerunnable).map(Change.Rerunnable::new),
                        settings.last("-a").map(option -> new Change.NotBefore(StartTime.of(option, caller, now))),
                        Optional.ofNullable(most()).map(Change.MostRunning::new),
                        settings.last("-h").map(AlterOptions::holds).map(Change.Holds::new),
                        Optional.ofNullable(depend).map(Change.After::new))
                .forEach(change -> change.ifPresent(changes::add));
        return new Alteration(changes);
    }

    private <T> @Nullable T read(String option, Function<Setting, T> parser) {
        return settings.last(option).map(parser).orElse(null);
    }

    /** @param only joins the other stream away, so that its file is not looked at */
    private Output output(Job job, Output.Join only) {
        JobSpec spec = job.spec();

        String separator = spec.output().stdout().endsWith("-" + Output.INDEX) ? "-" : ".";
        var here = new JobSpec.Origin(cluster.host(), JobPaths.currentDirectory(caller));
        var paths = new JobPaths(
                caller,
                state,
                here,
                requireNonNullElse(read("-N", OptionValues::name), spec.name()),
                requireNonNullElse(read("-q", this::queue), job.queue()),
                spec.kind() instanceof JobKind.Parent array
                        ? new ArrayOptions(new ArraySpec(array.indices(), array.most(), false), separator)
                        : null);
        return paths.output(settings, only, spec.output().umask());
    }

    private String queue(Setting option) {
        String[] parts = option.value().strip().split("@", 2);
        if (parts.length == 2 && !JobLookup.isServer(parts[1], state) && !parts[1].equals(caller.machine())) {
            throw option.refuse(
                    PbsError.UNKNOWN_QUEUE,
                    Names.brief(option.value()) + "; jobs cannot leave site "
                            + state.site().name());
        }
        if (parts[0].length() > Limits.LABEL_CHARS || (parts[0].isEmpty() && parts.length == 1)) {
            throw option.refuse(Failure.USAGE, "expected a queue's name, not '" + Names.brief(option.value()) + "'");
        }
        return parts[0].isEmpty() ? state.site().defaultQueue().name() : parts[0];
    }

    private @Nullable Integer most() {
        Setting limit = extras.mostTasks();
        if (limit != null) {
            return most(limit, limit.value());
        }
        return read("-t", option -> {
            if (!option.value().startsWith("%")) {
                throw option.illegal("an array's indices cannot be altered, only its limit, as in -t %10");
            }
            return most(option, option.value().substring(1));
        });
    }

    private static int most(Setting option, String text) {
        return Digits.atLeast(text, 1)
                .orElseThrow(() -> option.illegal("the limit on running tasks is a number from 1"));
    }

    private static List<Hold> holds(Setting option) {
        return HoldLetters.parse(option.value())
                .orElseThrow(() -> option.illegal("use the letters u, o and s, or n for no hold"));
    }

    /** Conditions on finished jobs are judged here, since the request is decided without the history. */
    private List<Dependency> conditions(List<Setting> clauses) {
        Setting option = clauses.getFirst();
        Depend asked = DependOption.read(
                clauses.stream().filter(clause -> !clause.value().isEmpty()).toList(), cluster);

        if (asked.awaited() > 0 || !asked.on().stream().allMatch(Dependency::isOwn)) {
            throw option.refuse(
                    Failure.USAGE,
                    "-W depend: the types before*, on and runone cannot be altered; give the later job an after type");
        }
        var lookup = new JobLookup(cluster);
        return asked.on().stream()
                .filter(condition -> isUndecided(condition, lookup.job(condition.job()), option))
                .toList();
    }

    private boolean isUndecided(Dependency condition, Job target, Setting option) {
        if (target.outcome() == null) {
            return true;
        }
        String site = state.site().name();
        if (condition.kind().countsTasks() && target.tasks() == null) {
            throw option.refuse(
                    PbsError.ILLEGAL_VALUE, "depend=" + DependWords.of(condition, site) + " names no array");
        }
        if (condition.judge(target) != Dependency.Fate.MET) {
            throw option.refuse(PbsError.ILLEGAL_VALUE, Remarks.of(condition.whyNever(target), site));
        }
        return false;
    }

    private Stream<Setting> extraItems() {
        return settings.all("-W").stream().flatMap(list -> list.items(',').stream());
    }

    private void warn(String warning) {
        if (warned.add(warning)) {
            caller.complain("warning: " + warning);
        }
    }
}
