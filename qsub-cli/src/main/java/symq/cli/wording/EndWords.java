package symq.cli.wording;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;
import symq.model.resource.Resources;
import symq.model.text.Times;

/** How a job ended, for its comment and trace, for whoever waits for it, and for its mail. {@link Remarks} has the causes. */
public final class EndWords {
    private EndWords() {}

    /** For the comment of a job that has run: "finished", "failed" or "terminated". */
    public static String verb(Job job, Outcome outcome) {
        return wasStopped(job) || outcome.ending() instanceof Ending.Signalled
                ? "terminated"
                : outcome.succeeded() ? "finished" : "failed";
    }

    /** For a comment or a trace, with a colon before it. Empty for a script that ended by itself. */
    public static String reason(Job job, Outcome outcome, String siteName) {
        String reasons = Stream.of(
                        usedItsRuns(outcome) ? "" : unexplained(job, outcome.ending()),
                        Remarks.of(outcome.causes(), siteName))
                .filter(reason -> !reason.isEmpty())
                .collect(Collectors.joining("; "));
        return reasons.isEmpty() ? "" : ": " + reasons;
    }

    /** For whoever waited: "job 12.lab was killed by signal 15: deleted by ann". */
    public static String sentence(Job finished, String siteName) {
        Outcome outcome = requireNonNull(finished.outcome());
        boolean between = outcome.ending() instanceof Ending.NotRun && finished.attempts() > 0;
        return "job " + finished.id().on(siteName) + " "
                + (between
                        ? "was deleted before it could run again"
                        : usedItsRuns(outcome) ? "did not finish" : predicate(outcome.ending()))
                + (outcome.causes().isEmpty() ? "" : ": " + Remarks.of(outcome.causes(), siteName));
    }

    /** The lines of PBS's mail that come before the figures. */
    public static List<String> inMail(Outcome outcome, boolean aborted, String siteName) {
        var lines = new ArrayList<String>();
        lines.add(aborted ? "Aborted by PBS Server" : "Execution terminated");
        if (!outcome.causes().isEmpty()) {
            lines.add(Remarks.of(outcome.causes(), siteName));
        }
        if (outcome.ending() instanceof Ending.OverLimit(var limit)) {
            timeResource(limit).ifPresent(name -> lines.add("Job exceeded its " + name));
        }
        return lines;
    }

    /** Of an attempt that has been told to end. */
    public static String stopping(Attempt.Stop stop) {
        return switch (stop.cause()) {
            case DELETED -> "being deleted by " + stop.by();
            case RERUN -> "being rerun by " + stop.by();
            case HOST_LOST -> "being stopped because host " + stop.by() + " is lost";
        };
    }

    static String predicate(Ending ending) {
        return switch (ending) {
            case Ending.Exited(int code) -> "ended with status " + code;
            case Ending.Signalled(int signal) -> "was killed by signal " + signal;
            case Ending.OverLimit(var limit) ->
                "was killed at its "
                        + switch (limit) {
                            case WALLTIME -> "walltime";
                            case CPU_TIME -> "limit of CPU time";
                            case MEMORY -> "limit of memory";
                            case PROCESSES -> "limit of processes";
                            case GPU_MEMORY -> "share of GPU memory";
                        };
            case Ending.LaunchFailed _ -> "could not be started";
            case Ending.Aborted _ -> "was aborted";
            case Ending.WrongMessage _ -> "passed a message of the wrong length";
            case Ending.Unchecked _ -> "failed";
            case Ending.StageOutFailed _ -> "did not deliver its results";
            case Ending.NotRun _ -> "was deleted before it ran";
        };
    }

    /** What no cause says. A host gives the figures for memory and processes, and a stop names who asked for it. */
    private static String unexplained(Job job, Ending ending) {
        return switch (ending) {
            case Ending.Signalled(int signal) when !wasStopped(job) -> "killed by signal " + signal;
            case Ending.OverLimit(var limit) -> {
                Resources asked = job.spec().resources();
                Duration most = limit == Ending.Limit.WALLTIME ? asked.walltime() : asked.cpuTime();
                yield timeResource(limit)
                        .map(name ->
                                "killed for passing its " + name + (most == null ? "" : " of " + Times.format(most)))
                        .orElse("");
            }
            default -> "";
        };
    }

    private static Optional<String> timeResource(Ending.Limit limit) {
        return switch (limit) {
            case WALLTIME -> Optional.of("walltime");
            case CPU_TIME -> Optional.of("cput");
            case MEMORY, PROCESSES, GPU_MEMORY -> Optional.empty();
        };
    }

    /** Its last run counts as out of time even if it left by itself at the warning, so it may not have been killed. */
    private static boolean usedItsRuns(Outcome outcome) {
        return outcome.ending() instanceof Ending.OverLimit
                && outcome.causes().stream().anyMatch(Cause.NoContinuationsLeft.class::isInstance);
    }

    private static boolean wasStopped(Job job) {
        return job.attempt() != null && job.attempt().stop() != null;
    }
}
