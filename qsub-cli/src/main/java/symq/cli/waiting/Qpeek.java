package symq.cli.waiting;

import java.util.List;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.cli.command.Syntax;
import symq.model.JobId;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Output;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;

/** Copies a job's output files, which it writes in place as it runs. They are read with the caller's own rights. */
public final class Qpeek {
    public static final Syntax SYNTAX = Syntax.of(
                    "qpeek",
                    "qpeek [-f] [-o | -e] ID",
                    "Prints a job's output so far: its stdout on stdout, and its stderr on stderr.")
            .flag("-f", "go on until the job ends, and exit with its status; Ctrl-C leaves the job alone")
            .flag("-o", "only its stdout")
            .flag("-e", "only its stderr, on stdout")
            .examples("qpeek 12 | tail", "qpeek -f '14[3]'")
            .build();

    private Qpeek() {}

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(
                caller,
                arguments -> caller.resumed()
                        .map(token -> Waiter.resume(caller, cluster, token).awaitEnd())
                        .orElseGet(() -> peek(caller, cluster, arguments)));
    }

    private static int peek(Caller caller, Cluster cluster, Arguments arguments) {
        if (arguments.operands().size() != 1) {
            throw Failure.usage(arguments.operands().isEmpty() ? "no job id given" : "one job at a time");
        }
        if (arguments.has("-o") && arguments.has("-e")) {
            throw Failure.usage("conflicting options: -o and -e; with neither, both streams are shown");
        }
        var lookup = new JobLookup(cluster);
        Job job = lookup.job(lookup.find(arguments.operands().getFirst()));
        String site = lookup.state().site().name();
        refuseIfWithoutOutput(job, site);
        List<Tail> tails = tails(caller, arguments, job, site);
        var waiter = new Waiter(caller, cluster, job.id(), site, tails);
        Outcome outcome = job.outcome();
        if (outcome == null && arguments.has("-f")) {
            return waiter.awaitEnd();
        }
        boolean read = true;
        // Until then, what lies at the path is an earlier job's.
        if (wasLost(job) || waiter.hasOpenedOutput(job)) {
            for (Tail tail : tails) {
                read &= tail.copyAll(job, site);
            }
        } else if (!arguments.has("-f")) {
            caller.complain("job " + job.id().on(site)
                    + (outcome == null ? " has not started; -f waits for it" : " did not run"));
        }
        if (outcome != null && arguments.has("-f")) {
            return waiter.conclude(job);
        }
        return read ? 0 : Failure.GENERAL;
    }

    /** Whether its host never reported the end of a script that may have run. */
    private static boolean wasLost(Job job) {
        Attempt attempt = job.attempt();
        return attempt != null
                && (attempt.primary().end() instanceof PartEnd.Lost
                        || (job.outcome() != null && attempt.primary().end() == null));
    }

    private static void refuseIfWithoutOutput(Job job, String site) {
        if (job.id().isArray()) {
            JobId first = job.id().task(job.indices().lowest(1).getFirst());
            throw new Failure(Failure.USAGE, job.id().on(site) + " is an array; name a task, such as '" + first + "'");
        }
        if (job.spec().isRecurring()) {
            throw new Failure(
                    Failure.USAGE, job.id().on(site) + " recurs, and never runs itself; name one of its firings");
        }
    }

    private static List<Tail> tails(Caller caller, Arguments arguments, Job job, String site) {
        Output output = job.output();
        String stdout = Output.expand(output.stdoutTarget(), job.id(), site);
        String stderr = Output.expand(output.stderrTarget(), job.id(), site);
        return Tail.of(caller, arguments.has("-e") ? stderr : stdout, arguments.has("-o") ? stdout : stderr);
    }
}
