package symq.app.simulate;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;
import symq.app.simulate.Trace.TraceJob;
import symq.model.site.Site;

/**
 * What a trace does not say of its jobs. They are told apart by their estimates, as a site could tell them.
 *
 * @param preemptibleOver null if none is preemptible
 * @param queuesOver the queue for estimates above each length
 * @param checkpoints whether a job that is queued again keeps the work that it has done
 */
public record Assumptions(
        @Nullable Duration preemptibleOver, NavigableMap<Duration, String> queuesOver, boolean checkpoints) {
    public static final Assumptions NONE = new Assumptions(null, Collections.emptyNavigableMap(), false);

    boolean isPreemptible(TraceJob job) {
        return preemptibleOver != null && Duration.ofSeconds(job.estimate()).compareTo(preemptibleOver) > 0;
    }

    /** None for the default queue. */
    List<String> queuesOf(TraceJob job, Site site) {
        Map.Entry<Duration, String> over = queuesOver.lowerEntry(Duration.ofSeconds(job.estimate()));
        return site.queueOrAlias(over != null ? over.getValue() : Long.toString(job.queue()))
                .map(queue -> List.of(queue.name()))
                .orElse(List.of());
    }

    /** Whether any job of a trace could give way. */
    public boolean allowPreemptionOn(Site site) {
        return preemptibleOver != null
                || site.queues().stream().anyMatch(queue -> queue.givingWay().manner() != null);
    }
}
