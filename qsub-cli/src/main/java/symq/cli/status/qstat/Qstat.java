package symq.cli.status.qstat;

import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Syntax;
import symq.cli.status.job.JobAttributes;
import symq.cli.status.job.JobFacts;
import symq.cli.status.job.SilentHost;
import symq.cli.status.layout.AttributeFormat;
import symq.cli.status.layout.Attributes;
import symq.cli.status.layout.Dates;
import symq.cli.status.layout.NamedAttributes;
import symq.cli.status.layout.Page;
import symq.cli.status.layout.XmlLayout;
import symq.cli.status.selection.EndedJobs;
import symq.cli.status.selection.Repeats;
import symq.cli.status.selection.Selection;
import symq.cli.status.site.SiteStatus;
import symq.model.JobId;
import symq.model.job.Job;
import symq.model.site.Host;
import symq.model.state.State;

/** Shows jobs, queues or the site. */
public final class Qstat {
    public static final Syntax SYNTAX = Syntax.of(
                    "qstat",
                    "qstat [OPTION]... [ID | QUEUE | @SITE]...",
                    "Shows jobs, queues or the site. States: Q queued, H held, W waiting for its start time, R running, S suspended, E exiting,"
                            + " F finished, B an array that has begun, X a task that has ended.")
            .flag("-x", "include finished jobs")
            .flag("-f", "every attribute")
            .option("-F", "json|dsv", "with -f, --ended or --failed, as one JSON document, or a line each")
            .option("-D", "TEXT", "the delimiter for -F dsv, in place of |")
            .flag("-a", "show what each job asked for; -u, -i, -r, -H, -n and -s do too")
            .option("-u", "USERS", "only these users' jobs")
            .flag("-i", "only jobs that are not running")
            .flag("-r", "only running jobs")
            .flag("-H", "only finished jobs")
            .flag("-n", "add each job's hosts")
            .flag("-s", "add each job's comment")
            .flag("-1", "keep -n and -s on the job's line; with -f, do not wrap")
            .flag("-T", "as -a, with each waiting job's expected start")
            .flag("--why", "why each job waits, what would change that, and when it should start")
            .flag("--ended", "how each job or task ended: those named, or else those of the last 7 days; with -x, all")
            .flag("--failed", "as --ended, without those that succeeded or were deleted")
            .option("--since", "TIME", "with --ended or --failed, look this far back, such as 2h or 30d")
            .flag("-w", "wider columns; with -f, do not wrap")
            .flag("-t", "add the tasks of arrays")
            .flag("-J", "only arrays; with -t, only their tasks")
            .flag("-p", "percent done in place of CPU time")
            .flag("-Q", "the queues, and their jobs by state")
            .flag("-q", "the queues' limits")
            .flag("-B", "the site, and its jobs by state")
            .flag("-E", "ignored: there is one server to group by")
            .flag("--xml", "every attribute, as TORQUE's XML; so does -x if $SYMQ_QSTAT is torque")
            .unsupported("-G", "sizes in gigabytes")
            .unsupported("-M", "sizes in megawords")
            .examples(
                    "qstat",
                    "qstat -u $USER -ns",
                    "qstat --why 12",
                    "qstat --failed '14[]'",
                    "qstat -xf 12",
                    "qstat -Q",
                    "qstat -x -f -F json 12 13")
            .build();

    private Qstat() {}

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> show(caller, cluster, arguments));
    }

    private static int show(Caller caller, Cluster cluster, Arguments arguments) {
        AttributeFormat format = AttributeFormat.of(arguments);
        refuseConflicts(arguments);
        if (arguments.anyOf("-Q", "-q", "-B").isPresent()) {
            return new SiteStatus(caller, cluster).show(arguments, format);
        }
        if (arguments.anyOf("--ended", "--failed").isPresent()) {
            return showEnded(caller, cluster, arguments, format);
        }
        boolean xml = arguments.has("--xml") || meansXml(caller, arguments);
        Instant now = cluster.now();
        var selection = new Selection(caller, cluster, arguments.operands(), scope(arguments, xml, now));
        State state = selection.state();
        var facts = new JobFacts(
                cluster, state.jobsUnderWay().isEmpty() ? state : cluster.withUnrecordedSilence(state), now);
        List<Job> jobs = selection.jobs();
        var page = new Page(caller);
        if (xml) {
            XmlLayout.print(page, entries(jobs, facts, Dates.of(caller)));
        } else if (arguments.has("-f")) {
            format.print(
                    caller,
                    facts.now(),
                    facts.siteName(),
                    AttributeFormat.Subject.JOB,
                    entries(jobs, facts, Dates.of(caller)));
        } else if (!jobs.isEmpty()) {
            printTable(caller, page, arguments, jobs, facts);
        }
        page.send();
        if (!xml && arguments.anyOf("-f", "--why").isEmpty()) {
            noteSilentHosts(caller, jobs, facts.live());
        }
        return selection.status();
    }

    private static int showEnded(Caller caller, Cluster cluster, Arguments arguments, AttributeFormat format) {
        Instant now = cluster.now();
        boolean wholeArrays = arguments.has("-J") && !arguments.has("-t");
        Predicate<Job> wanted = Selection.ownedBy(arguments.values("-u")).and(ofKind(arguments));
        var ended = new EndedJobs(
                caller, cluster, arguments.operands(), EndedJobs.Scope.of(arguments, now, wholeArrays, wanted));
        var facts = new JobFacts(cluster, ended.state(), now);
        List<Job> jobs = ended.jobs();
        Dates dates = Dates.of(caller);
        var page = new Page(caller);
        if (arguments.has("--xml")) {
            XmlLayout.print(page, entries(jobs, facts, dates));
        } else if (arguments.anyOf("-f", "-F").isPresent()) {
            var attributes = new JobAttributes(facts, dates);
            format.print(
                    caller,
                    now,
                    facts.siteName(),
                    AttributeFormat.Subject.JOB,
                    jobs.stream().map(job -> {
                        Attributes all = attributes.of(job);
                        EndedLayout.addTo(all, job, facts);
                        return new NamedAttributes(facts.id(job), all);
                    }));
        } else if (!jobs.isEmpty() && arguments.anyOf("-a", "-n", "-s").isPresent()) {
            new AlternateLayout(facts, dates, arguments).print(page, jobs);
        } else if (!jobs.isEmpty()) {
            EndedLayout.print(page, jobs, new Repeats(cluster, ended.state(), jobs), facts, dates, arguments.has("-w"));
        }
        page.send();
        ended.notes().forEach(caller::complain);
        return ended.status();
    }

    /** A table's columns are fixed, and show such a job as running. */
    private static void noteSilentHosts(Caller caller, List<Job> jobs, State state) {
        if (state.hosts().stream().anyMatch(Host::isSilent)) {
            Set<JobId> listed = jobs.stream()
                    .filter(job -> job.attempt() != null || job.id().isArray())
                    .map(Job::id)
                    .collect(Collectors.toSet());
            SilentHost.notes(state, listed::contains, caller).values().forEach(caller::complain);
        }
    }

    /** Options that TORQUE lacks keep OpenPBS's meaning of {@code -x}. */
    private static boolean meansXml(Caller caller, Arguments arguments) {
        return arguments.has("-x")
                && arguments.anyOf("-F", "-H", "-T", "-p", "--why").isEmpty()
                && caller.variable("SYMQ_QSTAT")
                        .filter("torque"::equalsIgnoreCase)
                        .isPresent();
    }

    private static Stream<NamedAttributes> entries(List<Job> jobs, JobFacts facts, Dates dates) {
        var attributes = new JobAttributes(facts, dates);
        return jobs.stream().map(job -> new NamedAttributes(facts.id(job), attributes.of(job)));
    }

    private static Selection.Scope scope(Arguments arguments, boolean xml, Instant now) {
        Set<Job.Phase> phases = EnumSet.noneOf(Job.Phase.class);
        if (arguments.has("-i")) {
            phases.addAll(List.of(Job.Phase.QUEUED, Job.Phase.HELD, Job.Phase.WAITING, Job.Phase.EXITING));
        }
        if (arguments.has("-r")) {
            phases.add(Job.Phase.RUNNING);
        }
        if (arguments.has("-H")) {
            phases.add(Job.Phase.FINISHED);
        }
        boolean withTasks = arguments.has("-t");
        boolean history = (arguments.has("-x") && !xml) || arguments.has("-H");
        Predicate<Job> wanted = Selection.ownedBy(arguments.values("-u"))
                .and(job -> phases.isEmpty() || phases.contains(job.phase(now)))
                .and(ofKind(arguments));
        return new Selection.Scope(history, history || xml || arguments.has("--why"), _ -> withTasks, wanted);
    }

    private static Predicate<Job> ofKind(Arguments arguments) {
        if (!arguments.has("-J")) {
            return _ -> true;
        }
        return arguments.has("-t") ? job -> job.id().isTask() : job -> job.id().isArray();
    }

    private static void printTable(Caller caller, Page page, Arguments arguments, List<Job> jobs, JobFacts facts) {
        if (arguments.has("--why")) {
            WhyLayout.print(page, jobs, facts, Dates.of(caller));
        } else if (!arguments.has("-p")
                && arguments
                        .anyOf("-a", "-u", "-i", "-r", "-H", "-n", "-s", "-T")
                        .isPresent()) {
            new AlternateLayout(facts, Dates.of(caller), arguments).print(page, jobs);
        } else {
            DefaultLayout.print(page, jobs, facts, arguments.has("-w"), arguments.has("-p"));
        }
    }

    private static void refuseConflicts(Arguments arguments) {
        boolean ended = arguments.anyOf("--ended", "--failed").isPresent();
        if (arguments.has("-F") && !arguments.has("-f") && !ended) {
            throw Failure.usage("-F needs -f");
        }
        if (arguments.has("--since") && !ended) {
            throw Failure.usage("--since needs --ended or --failed");
        }
        for (String ending : List.of("--ended", "--failed")) {
            refuse(arguments, ending, "-i", "-r", "-T", "-p", "--why", "-Q", "-q", "-B");
        }
        refuse(arguments, "-F", "-w", "-a", "-i", "-r", "-n", "-s", "-T", "-p", "--why", "--xml");
        for (String layout : List.of("-f", "-p", "--xml")) {
            refuse(arguments, layout, "-a", "-n", "-s", "-T", "--why");
        }
        refuse(arguments, "-p", "-f", "--xml");
        refuse(arguments, "-q", "-Q", "-B", "-f");
        refuse(arguments, "-Q", "-B");
        for (String site : List.of("-Q", "-q", "-B")) {
            refuse(
                    arguments, site, "-a", "-u", "-i", "-r", "-H", "-n", "-s", "-T", "-t", "-J", "-p", "-x", "--why",
                    "--xml");
        }
        if (arguments.has("-1") && arguments.anyOf("-f", "-n", "-s").isEmpty()) {
            throw Failure.usage("-1 needs -n, -s or -f");
        }
    }

    private static void refuse(Arguments arguments, String option, String... others) {
        if (arguments.has(option)) {
            arguments.anyOf(others).ifPresent(other -> {
                throw Failure.usage("conflicting options: " + option + " and " + other);
            });
        }
    }
}
