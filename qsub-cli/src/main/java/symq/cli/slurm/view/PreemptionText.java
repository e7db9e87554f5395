package symq.cli.slurm.view;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import symq.cli.slurm.command.SlurmIds;
import symq.cli.wording.PreemptionWords;
import symq.model.job.Job;
import symq.model.job.Preemption;
import symq.model.site.QueueSpec;

/** Preemption as Slurm shows it. */
public final class PreemptionText {
    public static final String OFF = "OFF";

    private PreemptionText() {}

    public static String mode(QueueSpec queue) {
        return switch (queue.givingWay().manner()) {
            case null -> OFF;
            case REQUEUE -> "REQUEUE";
            case SUSPEND -> "SUSPEND";
        };
    }

    public static Duration grace(QueueSpec queue) {
        return Objects.requireNonNullElse(queue.givingWay().grace(), Duration.ZERO);
    }

    /** When its grace began; null unless it is in one. */
    public static @Nullable Instant time(Job job) {
        return PreemptionWords.present(job)
                .filter(preemption -> preemption.manner() == Preemption.Manner.REQUEUE)
                .map(Preemption::since)
                .orElse(null);
    }

    /** Slurm has no field for who made way for whom, so that is its {@code SystemComment}. Empty if nobody did. */
    public static String comment(Job job) {
        return new PreemptionWords(SlurmIds::shown).all(job);
    }
}
