package symq.cli.slurm.queue;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.slurm.command.SlurmIds;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.slurm.listing.Fields;
import symq.cli.slurm.listing.JobDetails;
import symq.cli.slurm.listing.JobRow;
import symq.cli.slurm.listing.KnownJobs;
import symq.cli.slurm.listing.Listing;
import symq.cli.slurm.listing.RowFormat;
import symq.cli.slurm.listing.StepRow;
import symq.cli.slurm.view.JobState;
import symq.cli.slurm.view.JobTimes;
import symq.cli.status.layout.Page;
import symq.model.text.Names;

/** Lists jobs, or their steps. */
public final class Squeue {
    public static final SlurmSyntax SYNTAX = SlurmSyntax.of(
                    "squeue",
                    "squeue [OPTION]...",
                    "Lists jobs. States: PD pending, R running, S suspended, CG completing; and with --states, for five minutes"
                            + " after a job's end, CD completed, F failed, CA cancelled, TO timeout, OOM out of memory and"
                            + " NF node failure.")
            .optional("j:jobs", "IDS", "only these jobs, arrays or tasks")
            .option("u:user", "USERS", "only these users' jobs")
            .flag("me", "only your own")
            .option("t:states", "STATES", "only jobs in these states, or in all")
            .option("n:name", "NAMES", "only jobs with these names")
            .option("p:partition", "QUEUES", "only jobs in these queues")
            .option("w:nodelist", "HOSTS", "only jobs on these hosts")
            .option("A:account", "ACCOUNTS", "only jobs with these accounts")
            .option("q:qos", "NAMES", "only jobs with these QOS")
            .option("R:reservation", "NAME", "only jobs in this reservation")
            .option("L:licenses", "NAMES", "only jobs that ask for these licences")
            .flag("r:array", "a row for each waiting task")
            .flag("array-unique", "separate rows for tasks that are held singly or queued again")
            .flag("P:priority", "a row for each queue that a job waits in")
            .flag("start", "the waiting jobs, with their expected starts")
            .optional("s:steps", "IDS", "list running steps, or only these")
            .flag("only-job-state", "just the ids and states")
            .flag("noconvert", "show memory in megabytes")
            .with(Listing::declare)
            .flag("sibling", "ignored")
            .alias("users", "user")
            .alias("names", "name")
            .alias("partitions", "partition")
            .alias("accounts", "account")
            .alias("U", "account")
            .alias("nodes", "nodelist")
            .variable("SQUEUE_ACCOUNT", "account")
            .variable("SQUEUE_ARRAY", "array")
            .variable("SQUEUE_ARRAY_UNIQUE", "array-unique")
            .variable("SQUEUE_LICENSES", "licenses")
            .variable("SQUEUE_NAMES", "name")
            .variable("SQUEUE_PARTITION", "partition")
            .variable("SQUEUE_PRIORITY", "priority")
            .variable("SQUEUE_QOS", "qos")
            .variable("SQUEUE_SORT", "sort")
            .variable("SQUEUE_STATES", "states")
            .variable("SQUEUE_USERS", "user")
            .onOutage("slurm_load_jobs error: ")
            .examples("squeue --me", "squeue -j 12 -h -o %T", "squeue --start", "squeue -t all -O JobID,State,Reason")
            .build();

    private static final String USUAL = "%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R";
    private static final String LONG = "%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R";
    private static final String START = "%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R";
    private static final String ONLY_STATE = "%.18i %.2t";
    private static final String STEPS = "%.15i %.8j %.9P %.8u %.9M %N";

    /** Decides where the order that was asked for does not: those that started last come first, and then the held. */
    private static final Comparator<JobRow> TIES = Comparator.comparingLong(row -> {
        Instant started = JobTimes.started(row.job());
        if (started != null) {
            return -started.getEpochSecond();
        }
        return row.job().holds().isEmpty() ? 0 : Long.MAX_VALUE - row.job().id().number();
    });

    private final Caller caller;
    private final Cluster cluster;
    private final Arguments arguments;
    private final Listing listing;
    private final Set<JobState> states;
    private final Optional<List<SlurmIds.Typed>> jobIds;
    private final Optional<List<SlurmIds.Typed>> stepIds;

    private Squeue(Caller caller, Cluster cluster, Arguments arguments) {
        this.caller = caller;
        this.cluster = cluster;
        this.arguments = arguments;
        listing = new Listing(caller, cluster, arguments);
        states = JobFilter.states(caller, arguments);
        if (arguments.has("--format") && arguments.has("--Format")) {
            throw new Failure(Failure.GENERAL, "-O (--Format) is incompatible with -o (--format)");
        }
        // The value of -j or -s may also come as a word of its own.
        Optional<String> taker = arguments.anyOf("--jobs", "--steps");
        List<String> operands = arguments.operands();
        if (operands.size() > (taker.isPresent() ? 1 : 0)) {
            throw new Failure(
                    Failure.GENERAL,
                    "Unrecognized option: " + Names.brief(operands.getLast()) + "; name jobs as in -j 12,13");
        }
        jobIds = idList("--jobs", taker).map(list -> ids(list, false));
        stepIds = idList("--steps", taker).map(list -> ids(list, true));
    }

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> {
            var squeue = new Squeue(caller, cluster, arguments);
            return squeue.listing.run(squeue::listOnce);
        });
    }

    /** A bare {@code -j} is every job, but {@code --jobs=} is none: a script's empty list must not name them all. */
    private Optional<String> idList(String option, Optional<String> taker) {
        if (taker.equals(Optional.of(option)) && !arguments.operands().isEmpty()) {
            return Optional.of(arguments.operands().getFirst());
        }
        boolean emptyList = caller.arguments().stream()
                .anyMatch(word -> word.length() > "--=".length()
                        && word.endsWith("=")
                        && option.startsWith(word.substring(0, word.length() - 1)));
        return arguments.value(option).filter(list -> emptyList || !list.isEmpty());
    }

    private static List<SlurmIds.Typed> ids(String list, boolean ofSteps) {
        return SlurmIds.split(list).stream()
                .map(text -> SlurmIds.parse(text)
                        .filter(id -> id.number() > 0 && (!ofSteps || id.step() != null))
                        .orElseThrow(() -> new Failure(
                                Failure.GENERAL,
                                (ofSteps ? "Invalid job_step id: %s.??" : "Invalid job id: %s")
                                        .formatted(Names.brief(text)))))
                .toList();
    }

    private int listOnce() {
        boolean steps = arguments.has("--steps");
        KnownJobs known = jobIds.or(() -> stepIds)
                .map(ids -> KnownJobs.named(caller, cluster, ids))
                .orElseGet(() -> KnownJobs.all(caller, cluster));
        JobDetails details = known.details();
        Page page = listing.open(details.state, details.timeFormat);
        boolean oneId = jobIds.filter(ids -> ids.size() == 1).isPresent();
        if (oneId && !steps && !known.anyNamed()) {
            SlurmSyntax.say(caller, "slurm_load_jobs error: Invalid job id specified");
            return Failure.GENERAL;
        }
        List<JobRow> all = known.rows(!steps && states.stream().anyMatch(JobState::isFinal));
        Stream<JobRow> rows = (oneId && !steps ? all.reversed() : all).stream();
        rows = (arguments.has("--priority") ? rows.flatMap(JobRow::byPartition) : rows)
                .filter(new JobFilter(caller, arguments, details.state, cluster.host()).picks(states));
        if (steps) {
            printSteps(page, rows);
        } else {
            printJobs(
                    page,
                    arguments.anyOf("--array", "--array-unique").isPresent()
                            ? rows
                            : MergedRows.of(rows.toList()).stream());
        }
        return 0;
    }

    private void printJobs(Page page, Stream<JobRow> rows) {
        Fields<JobRow> fields = JobFields.of(!arguments.has("--noconvert"));
        Optional<String> implied = arguments
                .anyOf("--only-job-state", "--start", "--long")
                .map(Map.of("--only-job-state", ONLY_STATE, "--start", START, "--long", LONG)::get);
        RowFormat<JobRow> format = format(fields, "job", implied, USUAL, "");
        listing.print(page, format, () -> {
            Stream<JobRow> sorted = rows.sorted(
                    order(fields, arguments.has("--start") ? "S,i" : "P,t,-p").thenComparing(TIES));
            return arguments.has("--array") ? sorted.flatMap(JobRow::unfolded) : sorted;
        });
    }

    private void printSteps(Page page, Stream<JobRow> rows) {
        listing.print(
                page,
                format(StepFields.ALL, "job step", Optional.empty(), STEPS, "|"),
                () -> rows.flatMap(row -> StepRow.of(row, cluster))
                        .filter(step -> stepIds.map(ids -> ids.stream().anyMatch(step::isNamedBy))
                                .orElse(true))
                        .sorted(order(StepFields.ALL, "P,i")));
    }

    /**
     * By the options, then by what other options imply, and then by the variables.
     *
     * @param afterAll ends the line of {@code %all}
     */
    private <T> RowFormat<T> format(
            Fields<T> fields, String subject, Optional<String> implied, String usual, String afterAll) {
        Consumer<String> unknown =
                name -> SlurmSyntax.error(caller, "Invalid " + subject + " format specification: " + name);
        Optional<String> letters =
                arguments.value("--format").or(() -> implied).or(() -> caller.variable("SQUEUE_FORMAT"));
        Optional<String> names = arguments
                .value("--Format")
                .or(() -> caller.variable("SQUEUE_FORMAT2").filter(_ -> letters.isEmpty()));
        if (names.isPresent()) {
            return RowFormat.ofNames(names.get(), fields, unknown);
        }
        String text = letters.orElse(usual);
        return RowFormat.ofLetters(
                text.equalsIgnoreCase("%all") ? String.join("|", fields.letters()) + afterAll : text, fields, unknown);
    }

    private <T> Comparator<T> order(Fields<T> fields, String usual) {
        // There is one cluster to sort by.
        return fields.order(
                arguments.value("--sort").orElse(usual).replaceAll("(?i)-?cluster", ""), Map.of(), letter -> {
                    throw new Failure(Failure.GENERAL, "Invalid sort specification: " + letter);
                });
    }
}
