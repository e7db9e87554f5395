package symq.cli.usage;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import symq.accounting.Accounts;
import symq.accounting.Dimension;
import symq.accounting.Filter;
import symq.accounting.IndexException;
import symq.accounting.Period;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Syntax;
import symq.model.site.Catalog;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.model.text.Names;
import symq.model.text.Spelling;

/** Reports usage. */
public final class Qacct {
    private static final int MOST_NAMES = 1000;
    public static final Syntax SYNTAX = Syntax.of(
                    "qacct",
                    "qacct [--by WHAT | --jobs | --pbs-log | --budgets] [PERIOD] [FILTER]... [--json | --csv]",
                    "Reports usage, by default each user's since the spool was made. Dates are in the site's time zone.")
            .option("--by", "WHAT", "user, group, project or queue, or several with commas")
            .flag("--jobs", "a line for each run, with its use of GPUs, instead of totals")
            .flag("--pbs-log", "PBS's accounting log")
            .flag("--budgets", "what is left of each budget in its present period")
            .option("--month", "MONTH", "2027-01, this or last")
            .option("--since", "TIME", "2027-01-15, 2027-01-15T08:30, today, yesterday, or an age such as 7d")
            .option("--until", "TIME", "the first instant that is left out")
            .option("--user", "NAMES", "only these users, with commas between")
            .option("--group", "NAMES", "only these groups")
            .option("--project", "NAMES", "only these projects")
            .option("--queue", "NAMES", "only these queues")
            .flag("--json", "print JSON")
            .flag("--csv", "print CSV")
            .flag("--index", "bring the SQLite index up to date, and print its path")
            .flag("--rebuild", "first make the index again from the ledger")
            .examples(
                    "qacct --month last --by group",
                    "qacct --since 7d --user ann --jobs",
                    "qacct --by project,user --csv > usage.csv",
                    "sqlite3 \"$(qacct --index)\" 'SELECT count(*) FROM runs'")
            .build();

    private final Caller caller;
    private final Cluster cluster;
    private final Arguments arguments;
    private final Instant now;

    private Qacct(Caller caller, Cluster cluster, Arguments arguments) {
        this.caller = caller;
        this.cluster = cluster;
        this.arguments = arguments;
        now = cluster.now();
    }

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> {
            try {
                new Qacct(caller, cluster, arguments).run();
                return 0;
            } catch (IndexException failure) {
                throw new Failure(Failure.GENERAL, failure.getMessage());
            }
        });
    }

    private void run() {
        checkOptions();
        ReportFormat format = arguments.has("--json")
                ? ReportFormat.JSON
                : arguments.has("--csv") ? ReportFormat.CSV : ReportFormat.TEXT;
        if (arguments.has("--budgets")) {
            Budgets.print(caller, format, cluster.state(), now);
            return;
        }
        List<Dimension> by = dimensions();
        Filter filter = filter();
        // A mistyped date should not have to wait for the indexing, which is what gives the zone.
        Period roughly = period(ZoneOffset.UTC, true);
        try (Accounts accounts = cluster.accounts(new IndexingProgress(caller), arguments.has("--rebuild"))
                .orElse(null)) {
            if (accounts == null) {
                printWithoutSpool(format, by, roughly);
                return;
            }
            accounts.countRunning(RunningGpuUse.in(cluster));
            Accounts.Outline outline = accounts.outline();
            Period period = period(outline.zone(), false);
            if (arguments.has("--index")) {
                caller.print(accounts.file() + "\n");
            } else if (arguments.has("--pbs-log")) {
                accounts.forEachMoment(
                        period, filter, (moment, run) -> caller.print(PbsLog.lines(outline, moment, run)));
            } else if (arguments.has("--jobs")) {
                new RunListing(outline, format == ReportFormat.TEXT && accounts.anyGpus())
                        .print(caller, format, each -> accounts.forEachRun(period, filter, each));
            } else {
                new Summary(outline, period, now, by).print(caller, format, accounts.totals(period, filter, by, now));
            }
        }
    }

    private void printWithoutSpool(ReportFormat format, List<Dimension> by, Period period) {
        var outline = new Accounts.Outline(Site.DEFAULT_NAME, ZoneOffset.UTC, 0, now, Catalog.EMPTY);
        if (arguments.has("--index")) {
            throw new Failure(Failure.GENERAL, "there is no spool to index; symq init or a first qsub makes one");
        } else if (arguments.has("--jobs")) {
            new RunListing(outline, false).print(caller, format, _ -> {});
        } else if (!arguments.has("--pbs-log")) {
            new Summary(outline, period, now, by).print(caller, format, List.of());
        }
    }

    private void checkOptions() {
        if (!arguments.operands().isEmpty()) {
            throw Failure.usage(
                    "unexpected '" + Names.brief(arguments.operands().getFirst())
                            + "'; a user goes after --user, and a month after --month");
        }
        atMostOne("--by", "--jobs", "--pbs-log", "--budgets", "--index");
        atMostOne("--json", "--csv", "--pbs-log", "--index");
        for (String narrowing : List.of("--month", "--since", "--until", "--user", "--group", "--project", "--queue")) {
            atMostOne(narrowing, "--budgets", "--index");
        }
        atMostOne("--rebuild", "--budgets");
    }

    private void atMostOne(String... options) {
        List<String> given = Stream.of(options).filter(arguments::has).toList();
        if (given.size() > 1) {
            throw Failure.usage(given.get(0) + " cannot go with " + given.get(1));
        }
    }

    private Period period(ZoneId zone, boolean onlyRead) {
        String since = arguments.value("--since").orElse(null);
        String until = arguments.value("--until").orElse(null);
        String month = arguments.value("--month").orElse(null);
        try {
            if (onlyRead && since != null && until != null) {
                // Which comes first may depend on the zone.
                var _ = Period.parse(null, until, month, zone, now);
                return Period.parse(since, null, month, zone, now);
            }
            return Period.parse(since, until, month, zone, now);
        } catch (IllegalArgumentException wrong) {
            throw new Failure(Failure.USAGE, String.valueOf(wrong.getMessage()));
        }
    }

    private List<Dimension> dimensions() {
        List<String> known = Stream.of(Dimension.values()).map(Dimension::word).toList();
        List<Dimension> by = names("--by").stream()
                .map(word -> word.toLowerCase(Locale.ROOT))
                .distinct()
                .map(word -> {
                    if (!known.contains(word)) {
                        throw new Failure(
                                Failure.USAGE,
                                "--by cannot be '" + Names.brief(word) + "'; "
                                        + Spelling.suggestion(word, known)
                                                .orElse("give user, group, project or queue"));
                    }
                    return Dimension.valueOf(word.toUpperCase(Locale.ROOT));
                })
                .toList();
        return by.isEmpty() ? List.of(Dimension.USER) : by;
    }

    private Filter filter() {
        var wanted = new EnumMap<Dimension, List<String>>(Dimension.class);
        for (Dimension dimension : Dimension.values()) {
            List<String> names = names("--" + dimension.word());
            if (!names.isEmpty()) {
                wanted.put(dimension, dimension == Dimension.QUEUE ? withAliased(names) : names);
            }
        }
        return new Filter(wanted);
    }

    /** The names given stay, since an alias may once have been a queue of its own. */
    private List<String> withAliased(List<String> names) {
        Site site = cluster.state().site();
        return Stream.concat(
                        names.stream(),
                        names.stream()
                                .flatMap(name -> site.queueOrAlias(name).stream())
                                .map(QueueSpec::name))
                .distinct()
                .toList();
    }

    private List<String> names(String option) {
        List<String> names = arguments.values(option).stream()
                .flatMap(value -> Stream.of(value.split(",", -1)))
                .map(String::strip)
                .toList();
        if (names.contains("") || names.size() > MOST_NAMES) {
            throw new Failure(
                    Failure.USAGE,
                    option + " takes from 1 to " + MOST_NAMES + " names with commas between, none of them empty");
        }
        return names;
    }
}
