package symq.cli.waiting;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.status.job.SilentHost;
import symq.model.JobId;
import symq.model.Position;
import symq.model.state.State;

/** Tells whoever waits for jobs that a host of theirs is silent, once for each silence. */
final class SilenceWatch {
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(5);

    private final Caller caller;
    private final Cluster cluster;
    private final Predicate<JobId> awaited;
    private Set<String> told = Set.of();
    private @Nullable Position seen;
    private Instant nextLook = Instant.MIN;

    SilenceWatch(Caller caller, Cluster cluster, Predicate<JobId> awaited) {
        this.cluster = cluster;
        this.caller = caller;
        this.awaited = awaited;
    }

    /** The lines that are due by this state. */
    List<String> news(State state) {
        Instant now = cluster.now();
        if (state.position().equals(seen) && now.isBefore(nextLook)) {
            return List.of();
        }
        nextLook = now.plus(BETWEEN_LOOKS);
        Map<String, String> notes = SilentHost.notes(cluster.withUnrecordedSilence(state), awaited, caller);
        List<String> news = notes.entrySet().stream()
                .filter(note -> !told.contains(note.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        told = notes.keySet();
        seen = state.position();
        return news;
    }
}
