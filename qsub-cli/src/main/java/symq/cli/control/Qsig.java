package symq.cli.control;

import java.util.List;
import java.util.Locale;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.Syntax;
import symq.model.request.Request;

/** Signals running jobs. */
public final class Qsig {
    /** Linux's signals, from number 1. */
    private static final List<String> NAMES = List.of(
            "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM",
            "TERM", "STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG", "XCPU", "XFSZ", "VTALRM", "PROF",
            "WINCH", "IO", "PWR", "SYS");

    private static final int HIGHEST = 64;

    private static final Syntax SYNTAX = Syntax.of(
                    "qsig", "qsig [-s SIGNAL] [--rank N] ID...", "Sends a signal to running jobs.")
            .option("-s", "SIGNAL", "a name or number: USR1, SIGUSR1 or 10; TERM by default")
            .option("--rank", "N", "only to this process of a run file, and what it has started")
            .examples("qsig -s USR1 12", "qsig -s INT --rank 3 12", "qsig -s 9 12 13")
            .build();

    private Qsig() {}

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> {
            int signal = number(arguments.value("-s").orElse("TERM"));
            Integer rank = arguments.value("--rank").map(Qsig::rank).orElse(null);
            var targets = new Targets(caller, cluster, arguments.operands());
            targets.askOfRanges(cluster, range -> {
                if (range.started().isEmpty()) {
                    throw range.badState("none of these tasks is running");
                }
                return new Request.Signal(range.started(), signal, rank);
            });
            return targets.ask(cluster, jobs -> new Request.Signal(jobs, signal, rank));
        });
    }

    private static int number(String text) {
        String name = text.toUpperCase(Locale.ROOT).replaceFirst("^SIG", "");
        if (name.matches("(ADMIN-)?(SUSPEND|RESUME)")) {
            throw new Failure(
                    Failure.USAGE,
                    "-s " + text + " is not supported; STOP and CONT pause a job, which keeps its processors");
        }
        int number = name.matches("\\d{1,2}") ? Integer.parseInt(name) : NAMES.indexOf(name) + 1;
        if (number < 1 || number > HIGHEST) {
            throw new Failure(
                    Failure.USAGE,
                    "illegal -s value '" + Failure.brief(text) + "': give a name such as USR1, or 1 to " + HIGHEST);
        }
        return number;
    }

    private static int rank(String text) {
        if (!text.matches("\\d{1,9}")) {
            throw new Failure(
                    Failure.USAGE,
                    "illegal --rank value '" + Failure.brief(text) + "': give a process's number, from 0");
        }
        return Integer.parseInt(text);
    }
}
