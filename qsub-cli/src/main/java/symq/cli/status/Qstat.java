package symq.cli.status;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Syntax;
import symq.model.job.Job;

/** Shows jobs. */
public final class Qstat {
    private static final Syntax SYNTAX = Syntax.of(
                    "qstat",
                    "qstat [OPTION]... [ID | QUEUE | @SITE]...",
                    "Shows jobs. States: Q queued, H held, W waiting for its start time, R running, E exiting,"
                            + " F finished, B an array that has begun, X a task that has ended.")
            .flag("-x", "include finished jobs")
            .flag("-f", "every attribute")
            .option("-F", "json", "with -f, as one JSON document")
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
            .flag("-w", "wider columns; with -f, do not wrap")
            .flag("-t", "add the tasks of arrays")
            .flag("-J", "only arrays; with -t, only their tasks")
            .unsupported("-Q", "queue status")
            .unsupported("-q", "queue limits")
            .unsupported("-B", "server status")
            .unsupported("-p", "percent done")
            .unsupported("-E", "grouping by server")
            .unsupported("-G", "sizes in gigabytes")
            .unsupported("-M", "sizes in megawords")
            .unsupported("-D", "a delimiter for -F dsv")
            .examples("qstat", "qstat -u $USER -ns", "qstat --why 12", "qstat -xf 12", "qstat -x -f -F json 12 13")
            .build();

    private Qstat() {}

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> show(caller, cluster, arguments));
    }

    private static int show(Caller caller, Cluster cluster, Arguments arguments) {
        boolean json = JsonLayout.isAskedFor(arguments);
        refuseConflicts(arguments);
        Instant now = cluster.now();
        var selection = new Selection(caller, cluster, arguments, now);
        var facts = new JobFacts(cluster, selection.state(), now);
        List<Job> jobs = selection.jobs();
        if (json) {
            var attributes = new JobAttributes(facts, Dates.of(caller));
            Stream<JsonLayout.Entry> entries =
                    jobs.stream().map(job -> new JsonLayout.Entry(facts.id(job), attributes.of(job)));
            JsonLayout.print(caller, now, facts.siteName(), "Jobs", entries.iterator());
        } else if (!jobs.isEmpty()) {
            printText(caller, arguments, jobs, facts);
        }
        return selection.status();
    }

    private static void printText(Caller caller, Arguments arguments, List<Job> jobs, JobFacts facts) {
        var page = new Page(caller);
        if (arguments.has("--why")) {
            WhyLayout.print(page, jobs, facts, Dates.of(caller));
        } else if (arguments.has("-f")) {
            var attributes = new JobAttributes(facts, Dates.of(caller));
            boolean wrap = arguments.anyOf("-w", "-1").isEmpty();
            jobs.forEach(job -> FullLayout.print(page, facts.id(job), attributes.of(job), wrap));
        } else if (arguments
                .anyOf("-a", "-u", "-i", "-r", "-H", "-n", "-s", "-T")
                .isPresent()) {
            new AlternateLayout(facts, Dates.of(caller), arguments).print(page, jobs);
        } else {
            DefaultLayout.print(page, jobs, facts, arguments.has("-w"));
        }
        page.send();
    }

    private static void refuseConflicts(Arguments arguments) {
        if (arguments.has("-F") && !arguments.has("-f")) {
            throw Failure.usage("-F needs -f");
        }
        Optional<String> other = arguments.has("-F")
                ? arguments.anyOf("-w", "-a", "-i", "-r", "-n", "-s", "-T", "--why")
                : arguments.anyOf("-a", "-n", "-s", "-T", "--why");
        if (arguments.has("-f") && other.isPresent()) {
            throw Failure.usage("conflicting options: " + (arguments.has("-F") ? "-F" : "-f") + " and " + other.get());
        }
        if (arguments.has("-1") && arguments.anyOf("-f", "-n", "-s").isEmpty()) {
            throw Failure.usage("-1 needs -n, -s or -f");
        }
    }
}
