package symq.cli.status.selection;

import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.HoldLetters;
import symq.cli.command.Syntax;
import symq.cli.status.job.JobFacts;
import symq.cli.status.layout.Page;
import symq.model.job.ArraySpec;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.Label;
import symq.model.site.Catalog;
import symq.model.text.Names;

/** Prints the ids of the jobs that meet every condition, for other commands to act on. */
public final class Qselect {
    private static final String STATES = "QHWRESUTBXFM";

    public static final Syntax SYNTAX = Syntax.of(
                    "qselect",
                    "qselect [OPTION]... [--failed [ID]...]",
                    "Prints the id of each job that meets every condition.")
            .option("-u", "USERS", "owned by one of these")
            .option("-s", "STATES", "in one of these states, such as QH")
            .option("-q", "QUEUE", "in this queue")
            .option("-N", "NAME", "with this name")
            .option("-A", "ACCOUNT", "with this account")
            .option("-P", "PROJECT", "in this project")
            .option("-h", "HOLDS", "with exactly these holds, of u, o and s; n for none")
            .option("-r", "y|n", "rerunnable, or not")
            .option("-p", "[.OP.]N", "by priority; OP is eq, ne, lt, le, gt or ge")
            .option("-l", "NAME.OP.VALUE", "by what it asked for; several may be joined by commas")
            .flag("-x", "include finished jobs")
            .flag("-H", "only finished jobs")
            .flag(
                    "--failed",
                    "only jobs and tasks that failed: of those named, or else of the last 7 days; with -x, of all")
            .option("--since", "TIME", "with --failed, look this far back, such as 2h or 30d")
            .flag("-J", "only arrays; with -T, only their tasks")
            .flag("-T", "an array's tasks in place of the array")
            .unsupported("-t", "choosing by time")
            .unsupported("-a", "choosing by start time")
            .unsupported("-c", "choosing by checkpoint interval")
            .examples(
                    "qselect -u $USER -s Q | xargs -r qdel",
                    "qselect --failed '14[]'",
                    "qselect -l ncpus.ge.8,walltime.lt.1:00:00")
            .build();

    private Qselect() {}

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> select(caller, cluster, arguments));
    }

    private static int select(Caller caller, Cluster cluster, Arguments arguments) {
        boolean failed = arguments.has("--failed");
        if (arguments.has("--since") && !failed) {
            throw Failure.usage("--since needs --failed");
        }
        if (!arguments.operands().isEmpty() && !failed) {
            throw Failure.usage(
                    "unexpected operand " + Names.brief(arguments.operands().getFirst()));
        }
        var facts = new JobFacts(cluster, cluster.state(), cluster.now());
        Predicate<Job> wanted = Selection.ownedBy(arguments.values("-u"));
        for (Arguments.Option option : arguments.options()) {
            wanted = wanted.and(condition(option, facts.catalog()));
        }
        String states = states(arguments);
        boolean history = failed || arguments.anyOf("-x", "-H").isPresent() || states.contains("F");
        boolean allTasks = arguments.has("-T");
        // TORQUE's clients know an array only by its tasks.
        Predicate<Job> byTask = array -> allTasks || (!arguments.has("-J") && isTorqueArray(array));

        Predicate<Job> inQueue = arguments
                .value("-q")
                .map(text -> Destinations.jobs(text, facts.live()))
                .orElse(_ -> true);
        wanted = wanted.and(inQueue)
                .and(job -> states.isEmpty() ? history || job.outcome() == null : states.contains(facts.state(job)));
        if (failed) {
            var scope = EndedJobs.Scope.of(arguments, facts.now(), arguments.has("-J") && !allTasks, wanted);
            var ended = new EndedJobs(caller, cluster, arguments.operands(), scope);
            print(caller, facts, ended.jobs());
            return ended.status();
        }
        Predicate<Job> unlessByTask = job -> !job.id().isArray() || !byTask.test(job);
        var scope = new Selection.Scope(history, history, byTask, unlessByTask.and(wanted));
        var selection = new Selection(caller, cluster, List.of(), scope);
        print(caller, facts, selection.jobs());
        return selection.status();
    }

    private static void print(Caller caller, JobFacts facts, List<Job> jobs) {
        var page = new Page(caller);
        jobs.forEach(job -> page.add(facts.id(job)).endLine());
        page.send();
    }

    private static boolean isTorqueArray(Job job) {
        return job.kind() instanceof ArraySpec array && array.knownByTasks();
    }

    private static String states(Arguments arguments) {
        String states = String.join("", arguments.values("-s")).replace(",", "").toUpperCase(Locale.ROOT);
        if (arguments.has("-s") && !states.matches("[C" + STATES + "]+")) {
            throw new Failure(Failure.USAGE, "illegal -s value: expected letters of " + STATES);
        }
        return states.replace("C", "FX");
    }

    private static Predicate<Job> condition(Arguments.Option option, Catalog catalog) {
        String value = option.value();
        return switch (option.name()) {
            case "-N" -> job -> job.spec().name().equals(value);
            case "-A" -> job -> value.equals(job.spec().labels().get(Label.ACCOUNT));
            case "-P" -> job -> value.equals(JobFacts.project(job));
            case "-H" -> job -> job.outcome() != null;
            case "-J" -> job -> job.id().isArray() || job.id().isTask();
            case "-h" -> holds(value);
            case "-r" -> {
                if (!value.matches("[yn]")) {
                    throw new Failure(Failure.USAGE, "illegal -r value: expected y or n");
                }
                yield job -> job.spec().rerunnable() == value.equals("y");
            }
            case "-p" -> Comparisons.ofPriority(value);
            case "-l" -> Comparisons.ofResources(value, catalog);
            default -> _ -> true;
        };
    }

    private static Predicate<Job> holds(String letters) {
        List<Hold> holds = HoldLetters.parse(letters)
                .orElseThrow(() -> new Failure(Failure.USAGE, "illegal -h value: expected n, or letters of uos"));
        return job -> job.holds().size() == holds.size() && job.holds().containsAll(holds);
    }
}
