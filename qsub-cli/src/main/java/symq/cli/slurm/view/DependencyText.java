package symq.cli.slurm.view;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import symq.cli.slurm.command.SlurmIds;
import symq.model.JobId;
import symq.model.dependency.Dependency;
import symq.model.job.Job;
import symq.model.outcome.Cause;

/** What a job still waits for: {@code afterok:3(failed),afterany:4_*(unfulfilled)}. */
public final class DependencyText {
    private DependencyText() {}

    /** Empty if nothing. */
    public static String of(Job job) {
        List<Dependency> lost =
                job.waits().never() instanceof Cause.DependencyLost cause ? List.of(cause.condition()) : List.of();
        return Stream.concat(lost.stream(), job.waits().open().stream())
                .map(condition -> of(condition) + (lost.contains(condition) ? "(failed)" : "(unfulfilled)"))
                .distinct()
                .collect(joining(job.spec().depend().anyWillDo() ? "?" : ","));
    }

    private static String of(Dependency condition) {
        String kind = switch (condition.kind()) {
            case AFTER_PENDING, AFTERSTARTARRAY -> "after";
            case AFTEROKARRAY -> "afterok";
            case AFTER_UNSUCCESSFUL, AFTERNOTOKARRAY -> "afternotok";
            case AFTER_UNLESS_ERROR, AFTERANYARRAY -> "afterany";
            case AFTER_COUNTERPART -> "aftercorr";
            default -> condition.kind().name().toLowerCase(Locale.ROOT);
        };
        JobId target = condition.isForOneTask() ? condition.job().array() : condition.job();
        boolean delayed = condition.kind() == Dependency.Kind.AFTER_PENDING && condition.count() > 0;
        return kind + ":" + SlurmIds.shown(target) + (target.isArray() ? "_*" : "")
                + (delayed ? "+" + condition.count() : "");
    }
}
