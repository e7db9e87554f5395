package symq.cli.wording;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import symq.accounting.RemarkWords;
import symq.model.Indices;
import symq.model.dependency.Dependency;
import symq.model.job.Labels;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.outcome.ExitStatus;
import symq.model.site.Site;

/** Clauses about a job, for its comment, its mail and its accounting row: why it ended or was queued again, and what of its request was ignored. */
public final class Remarks {
    private static final int RANGES_NAMED = 40;

    private Remarks() {}

    /** Empty for none. */
    public static String of(List<Cause> causes, String siteName) {
        return causes.stream().map(cause -> of(cause, siteName)).collect(Collectors.joining("; "));
    }

    public static String of(Cause cause, String siteName) {
        return switch (cause) {
            case Cause.Deleted(var by) -> "deleted by " + by;
            case Cause.DeletedUnheard(var by, var host) ->
                "deleted by %s with no word from host %s".formatted(by, host);
            case Cause.Rerun(var by) -> "rerun by " + by;
            case Cause.Preempted it -> PreemptionWords.on(siteName).requeued(it);
            case Cause.Continued _ -> "its walltime was up, and it continues";
            case Cause.Retried(var host, var ending) ->
                "it %s on host %s, and is tried again".formatted(EndWords.predicate(ending), host);
            case Cause.HostBarred(var host, int failures) ->
                "host %s got no more of its tasks after %d in a row failed there at once".formatted(host, failures);
            case Cause.NotStarted(var host) -> "host %s did not start it".formatted(host);
            case Cause.LaunchFailed(var host, var detail) -> "launch failed on host %s: %s".formatted(host, detail);
            case Cause.LostOn(var host, var detail) -> "lost on host %s: %s".formatted(host, detail);
            case Cause.HostDown(var host) -> "host %s was lost or stopped".formatted(host);
            case Cause.HostSilent(var host) -> "host %s was lost".formatted(host);
            case Cause.NotRerunnable _ -> "it is not rerunnable";
            case Cause.NoContinuationsLeft _ -> "its time was up, and --continue allows no more runs";
            case Cause.NoRerunsLeft _ -> "no reruns are left";
            case Cause.DependencyLost(var condition, var target) ->
                "its dependency %s can never be met, as %s"
                        .formatted(DependWords.of(condition, siteName), whyLost(condition, target));
            case Cause.TaskDropped _ -> "deleted before it started";
            case Cause.AllTasksDeleted _ -> "all its tasks were deleted";
            case Cause.TasksFailed(int tasks, int failed, int deleted, var indices) ->
                "of " + tasks + " tasks, " + failed + " failed" + ofIndices(indices, failed)
                        + (deleted == 0 ? "" : " and " + deleted + " did not run");
            case Cause.ComponentFailed(var name, var ending) -> component(name, ending);
            case Cause.ComponentsNotRun(int count, int of) -> count + " of " + of + " components did not run";
            case Cause.InputFailed(var name, var ending) -> "it depends on " + component(name, ending);
            case Cause.InputDeleted _ -> "it, or a component that it depends on, was deleted";
            case Cause.NoFiringLeft _ -> "no firing is left";
            case Cause.EndLost _ -> "the end of its run was lost when the spool was restored or repaired";
            case Cause.Reported(var text) -> text;
        };
    }

    /** In brackets, after a blank; empty if none is known. */
    public static String ofIndices(Indices known, long all) {
        Indices shown = known.firstRuns(RANGES_NAMED);
        return shown.none()
                ? ""
                : (all == 1 ? " (task " : " (tasks ") + shown
                        + (shown.size() < all ? " and " + (all - shown.size()) + " more" : "") + ")";
    }

    /** Another site's words, as in {@code queue gpu, feature ib}. */
    public static String ofIgnored(List<Labels.Foreign> words) {
        return words.stream()
                .map(word -> word.kind().name().toLowerCase(Locale.ROOT) + " " + word.text())
                .collect(Collectors.joining(", "));
    }

    private static String whyLost(Dependency condition, Ending target) {
        if (condition.kind() == Dependency.Kind.RUNONE) {
            return "that job started first";
        }
        if (condition.kind().countsTasks()) {
            return "too few of its tasks are left";
        }
        return target instanceof Ending.NotRun
                ? "that job did not run"
                : "that job ended with status " + ExitStatus.of(target);
    }

    private static String component(String name, Ending ending) {
        return "component " + name
                + (ending instanceof Ending.NotRun
                        ? ", which was deleted"
                        : ", which ended with status " + ExitStatus.of(ending));
    }

    public static RemarkWords on(Site site) {
        return causes -> of(causes, site.name());
    }
}
