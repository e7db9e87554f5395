package symq.model.job;

import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Resources;

/**
 * All that a job asks of the planner. Nothing else in a {@link JobSpec} bears on where or when it starts, so one user's
 * jobs of equal demand are alike.
 *
 * @param queues those that it may start in; none in a request for the default one, which admission fills in
 * @param project whose budget pays, if it has one
 * @param priority orders only its owner's jobs
 * @param rerunnable whether it may run more than once, without which it cannot give way by being queued again
 * @param preemptible whether it gives way to any job that is not, and is outside its owner's limits in return
 */
public record Demand(
        List<String> queues,
        Resources resources,
        @Nullable String project,
        int priority,
        @Nullable Instant notBefore,
        boolean rerunnable,
        boolean preemptible) {
    public static final Demand DEFAULT = new Demand(List.of(), Resources.DEFAULT, null, 0, null, true, false);

    /** A copy that differs only in what {@code change} sets. */
    public Demand with(Consumer<Builder> change) {
        var copy = new Builder(this);
        change.accept(copy);
        return new Demand(
                copy.queues,
                copy.resources,
                copy.project,
                copy.priority,
                copy.notBefore,
                copy.rerunnable,
                copy.preemptible);
    }

    public static final class Builder {
        public List<String> queues;
        public Resources resources;
        public @Nullable String project;
        public int priority;
        public @Nullable Instant notBefore;
        public boolean rerunnable;
        public boolean preemptible;

        private Builder(Demand from) {
            queues = from.queues;
            resources = from.resources;
            project = from.project;
            priority = from.priority;
            notBefore = from.notBefore;
            rerunnable = from.rerunnable;
            preemptible = from.preemptible;
        }
    }
}
