package symq.cli.status;

import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.wording.Remarks;
import symq.model.job.Attempt;
import symq.model.job.ExitStatus;
import symq.model.job.Job;
import symq.model.job.Outcome;
import symq.model.text.Times;

/** Why a job ended as it did, for its comment and for {@code tracejob}. */
final class EndReason {
    private EndReason() {}

    /** With a colon before it. Empty for a script that ended by itself. */
    static String of(Job job, Outcome outcome, String siteName) {
        String reasons = Stream.of(ofStatus(job, outcome.exitStatus()), Remarks.of(outcome.causes(), siteName))
                .filter(reason -> !reason.isEmpty())
                .collect(Collectors.joining("; "));
        return reasons.isEmpty() ? "" : ": " + reasons;
    }

    /** The host's remark already gives the figures for memory and processes, and a stop says who asked for it. */
    private static String ofStatus(Job job, @Nullable Integer status) {
        Attempt attempt = job.attempt();
        if (status == null) {
            return "";
        }
        if (status > ExitStatus.SIGNAL_BASE && (attempt == null || attempt.stop() == null)) {
            return "killed by signal " + (status - ExitStatus.SIGNAL_BASE);
        }
        return switch (status) {
            case ExitStatus.OVER_WALLTIME ->
                passed("walltime", job.spec().resources().walltime());
            case ExitStatus.OVER_CPU_TIME ->
                passed("cput", job.spec().resources().cpuTime());
            default -> "";
        };
    }

    private static String passed(String resource, @Nullable Duration limit) {
        return "killed for passing its " + resource + (limit == null ? "" : " of " + Times.format(limit));
    }
}
