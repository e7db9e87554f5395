package symq.cli.control;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Digits;
import symq.cli.command.Failure;
import symq.cli.command.SignalNames;
import symq.cli.command.Syntax;
import symq.model.JobId;
import symq.model.job.Recipients;
import symq.model.request.Request;
import symq.model.text.Names;

/** Signals running jobs. */
public final class Qsig {
    public static final Syntax SYNTAX = Syntax.of(
                    "qsig", "qsig [-s SIGNAL] [--rank N] ID...", "Sends a signal to running jobs.")
            .option(
                    "-s",
                    "SIGNAL",
                    "a name or number: USR1, SIGUSR1 or 10; TERM by default. suspend and resume also stop the walltime, and need an operator")
            .option("--rank", "N", "only to this process of a run file, and what it has started")
            .examples("qsig -s USR1 12", "qsig -s INT --rank 3 12", "qsig -s suspend 12 13")
            .build();

    private Qsig() {}

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> {
            String name = arguments.value("-s").orElse("TERM");
            Integer rank = arguments.value("--rank").map(Qsig::rank).orElse(null);
            Function<List<JobId>, Request> request = request(name, rank);
            return new Targets(caller, cluster, arguments.operands()).askOfRunning(request);
        });
    }

    private static Function<List<JobId>, Request> request(String name, @Nullable Integer rank) {
        boolean suspend = name.equalsIgnoreCase("suspend");
        if (!suspend && !name.equalsIgnoreCase("resume")) {
            int signal = number(name);
            Recipients to = rank == null ? Recipients.ALL : new Recipients.Rank(rank);
            return jobs -> new Request.Signal(jobs, signal, to);
        }
        if (rank != null) {
            throw new Failure(Failure.USAGE, "-s " + name + " is for a whole job; with --rank, use STOP and CONT");
        }
        return jobs -> new Request.Suspend(jobs, suspend);
    }

    private static int number(String text) {
        if (text.matches("(?i)(SIG)?ADMIN-(SUSPEND|RESUME)")) {
            throw new Failure(
                    Failure.USAGE,
                    "-s " + text + " is not supported; use suspend and resume, and pbsnodes -o for the host");
        }
        return SignalNames.parse(text)
                .orElseThrow(() -> new Failure(
                        Failure.USAGE, "illegal -s value '" + Names.brief(text) + "': give " + SignalNames.RULE));
    }

    private static int rank(String text) {
        return Digits.atLeast(text, 0)
                .orElseThrow(() -> new Failure(
                        Failure.USAGE,
                        "illegal --rank value '" + Names.brief(text) + "': give a process's number, from 0"));
    }
}
