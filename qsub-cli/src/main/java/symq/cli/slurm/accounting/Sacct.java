package symq.cli.slurm.accounting;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.slurm.command.SlurmIds;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.slurm.listing.JobDetails;
import symq.cli.slurm.view.TaskRanges;
import symq.cli.slurm.view.TimeFormat;
import symq.cli.status.layout.Dates;
import symq.model.JobId;
import symq.model.state.State;
import symq.model.text.Names;

/** {@code sacct}: jobs and their steps, waiting, running and finished. */
public final class Sacct {
    private static final String ONE_CLUSTER = "ignored: there is one cluster";
    private static final String NO_DUMP = "use --parsable2, or qacct --jobs --json";

    public static final SlurmSyntax SYNTAX = SlurmSyntax.of(
                    "sacct", "sacct [options]", "Shows jobs and their steps, by default your own since midnight.")
            .option("j:jobs", "IDS", "these jobs, tasks or steps, of any user and any time")
            .option("S:starttime", "TIME", "jobs since this time, such as 2027-03-02T09:00 or now-2days")
            .option("E:endtime", "TIME", "jobs up to this time")
            .option("s:state", "STATES", "jobs that were in one of these states in the period, by default now")
            .flag("a:allusers", "every user's jobs")
            .option("u:user", "USERS", "these users' jobs")
            .alias("uid", "user")
            .option("g:group", "GROUPS", "jobs of users with these primary groups")
            .alias("gid", "group")
            .option("name", "NAMES", "jobs with these names")
            .option("r:partition", "NAMES", "jobs in these partitions")
            .option("A:accounts", "NAMES", "jobs with these accounts")
            .option("q:qos", "NAMES", "jobs with these QOS")
            .option("W:wckeys", "KEYS", "jobs with these wckeys")
            .option("N:nodelist", "HOSTS", "jobs that ran on any of these hosts")
            .option("i:nnodes", "N[-M]", "jobs that ran on this many hosts")
            .option("I:ncpus", "N[-M]", "jobs that ran on this many CPUs")
            .option("k:timelimit-min", "TIME", "jobs with this time limit, or with one from it up to -K")
            .option("K:timelimit-max", "TIME", "the upper end for -k")
            .option("C:constraints", "FEATURES", "jobs that asked for all of these features")
            .option("R:reason", "REASONS", "jobs that were last held back for one of these reasons")
            .option("F:flags", "FLAGS", "jobs with these flags; one that has started has SchedMain")
            .option("x:associations", "IDS", "jobs of these associations")
            .option("M:clusters", "NAMES", "no jobs, unless this site's name or all is among these")
            .alias("cluster", "clusters")
            .flag("X:allocations", "leave out the steps")
            .flag("D:duplicates", "show every run of a job that was requeued")
            .flag("array", "a row for each waiting task of an array")
            .flag("T:truncate", "cut start and end times to the period")
            .option("o:format", "FIELDS", "these fields, each perhaps with a width: JobID,State%20,JobName%-30")
            .alias("fields", "format")
            .flag("b:brief", "the fields JobID, State and ExitCode")
            .flag("l:long", "many fields")
            .flag("e:helpformat", "list the fields")
            .alias("help-fields", "helpformat")
            .with(Table::declareOptions)
            .option("delimiter", "TEXT", "in place of | with -p and -P")
            .option("units", "K|M|G|T|P", "print sizes in this unit")
            .flag("noconvert", "print requests in megabytes, and use in bytes")
            .flag("B:batch-script", "print the scripts of your unfinished jobs among those of -j")
            .flag("env-vars", "print their variables")
            .flag("v:verbose", "say which period is searched")
            .flag("L:allclusters", ONE_CLUSTER)
            .flag("local", ONE_CLUSTER)
            .flag("federation", ONE_CLUSTER)
            .flag("use-local-uid", "ignored: uids are the same on every host")
            .optional("whole-hetjob", "yes|no", "ignored: there are no heterogeneous jobs")
            .unsupported("c:completion", "there is no log of completions; plain sacct has every finished job")
            .unsupported("f:file", "there is no log of completions; plain sacct has every finished job")
            .unsupported("json", NO_DUMP)
            .unsupported("yaml", NO_DUMP)
            .examples(
                    "sacct -j 12 -o JobID,State%20,Elapsed,MaxRSS",
                    "sacct -X -S now-7days -E now -s FAILED,TIMEOUT", "sacct -X -n -P -o JobID,State --name sweep")
            .build();

    private final Caller caller;
    private final Cluster cluster;
    private final Arguments arguments;

    private Sacct(Caller caller, Cluster cluster, Arguments arguments) {
        this.caller = caller;
        this.cluster = cluster;
        this.arguments = arguments;
    }

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> Fatal.reportedFrom(caller, new Sacct(caller, cluster, arguments)::run));
    }

    private int run() {
        if (arguments.has("--helpformat")) {
            caller.print(SacctColumns.LISTED.listing(19));
            return 0;
        }
        List<SlurmIds.Typed> typed = NamedJobs.parse(arguments.values("--jobs"));
        checkArguments(typed);
        List<Column> columns = SacctColumns.chosen(arguments, caller.variable("SACCT_FORMAT"));
        Units units = Units.of(caller, arguments);

        var lookup = new SlurmIds(cluster);
        NamedJobs named = typed.isEmpty() ? null : NamedJobs.find(typed, lookup, cluster);
        State state = lookup.state();
        Instant now = cluster.now().truncatedTo(ChronoUnit.SECONDS);
        var details = new JobDetails(caller, cluster, state);
        TimeFormat times = details.timeFormat;
        var users = new KnownUsers(caller.user(), state);
        var filter = new Filter(
                arguments,
                details,
                users,
                caller.user(),
                named != null || caller.user().uid() == 0);
        Window window = Window.of(
                arguments,
                named != null,
                !filter.states().isEmpty(),
                now.atZone(Dates.of(caller).zone()),
                times);
        if (arguments.has("--verbose")) {
            caller.complain("Jobs %s in the time window from %s to %s"
                    .formatted(
                            filter.states().isEmpty() ? "Eligible" : String.join(",", arguments.values("--state")),
                            times.text(window.start()),
                            times.text(window.end())));
        }

        var selection = new Selection(arguments, filter, window, named);
        Stream<Run> runs = selection.runs(cluster, state, needs(columns), now);
        var ids = new RunIds(TaskRanges.of(caller));
        if (arguments.anyOf("--batch-script", "--env-vars").isPresent()) {
            var scripts = new Scripts(caller, cluster, ids);
            runs.forEach(arguments.has("--env-vars") ? scripts::printVariables : scripts::printScript);
        } else {
            var fields = new JobFields(cluster, details, users, ids, units, now);
            var table = new Table(caller, arguments, columns);
            runs.forEach(run -> addRows(table, fields, selection, run));
            table.send();
        }
        return 0;
    }

    private void checkArguments(List<SlurmIds.Typed> ids) {
        if (!arguments.operands().isEmpty()) {
            SlurmSyntax.error(caller, "Unknown arguments:");
            throw new Failure(
                    Failure.GENERAL, " " + Names.brief(arguments.operands().getFirst()) + "; name jobs with -j");
        }
        if (arguments.has("--batch-script") && arguments.has("--env-vars")) {
            throw Fatal.of("Options --batch-script and --env-vars are mutually exclusive");
        }
        if (ids.isEmpty() && arguments.anyOf("--batch-script", "--env-vars").isPresent()) {
            throw Fatal.of("When requesting %s you must also request specific jobs with the '-j' option."
                    .formatted(arguments.has("--env-vars") ? "the job environment" : "job scripts"));
        }
        arguments
                .value("--whole-hetjob")
                .filter(value -> !value.matches("(?i)|y|yes|n|no"))
                .ifPresent(value -> {
                    throw new Failure(
                            Failure.GENERAL,
                            "Invalid --whole-hetjob value \"%s\". Valid values: [yes|no]."
                                    .formatted(Names.brief(value)));
                });
    }

    private Set<Stories.Need> needs(List<Column> columns) {
        var needs = EnumSet.noneOf(Stories.Need.class);
        if (arguments.anyOf("--duplicates", "--state", "--nodelist").isPresent()
                || arguments
                        .value("--endtime")
                        .filter(end -> !end.equalsIgnoreCase("now"))
                        .isPresent()) {
            needs.add(Stories.Need.EARLIER_RUNS);
        }
        if (arguments.has("--state")) {
            needs.add(Stories.Need.SUSPENSIONS);
        }
        for (Column column : columns) {
            switch (column.name()) {
                case "Submit" -> needs.add(Stories.Need.EARLIER_RUNS);
                case "Elapsed", "ElapsedRaw", "CPUTime", "CPUTimeRAW", "Suspended" ->
                    needs.add(Stories.Need.SUSPENSIONS);
                case "Eligible", "Reserved", "ResvCPU", "ResvCPURAW", "Planned", "PlannedCPU", "PlannedCPURAW" ->
                    needs.add(Stories.Need.RELEASES);
                default -> {}
            }
        }
        return needs;
    }

    private void addRows(Table table, JobFields fields, Selection selection, Run whole) {
        NamedJobs named = selection.named();
        Window window = selection.window();
        JobId id = whole.job().id();
        boolean allocationsOnly = arguments.has("--allocations");
        boolean truncated = arguments.has("--truncate");
        Run run = truncated ? whole.truncatedTo(window) : whole;
        List<StepRun> steps = allocationsOnly || whole.start() == null
                ? List.of()
                : StepRun.of(whole, cluster.steps(whole.job()), null).stream()
                        .filter(step -> !truncated || window.meets(step.start(), step.end()))
                        .map(step -> truncated ? step.truncatedTo(window) : step)
                        .toList();
        if (named == null || allocationsOnly || named.shows(id, null)) {
            table.add(field -> fields.ofRun(field, run, steps));
        }
        for (StepRun step : steps) {
            if (named == null || named.shows(id, step.label())) {
                table.add(field -> fields.ofStep(field, run, step));
            }
        }
    }
}
