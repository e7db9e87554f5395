package symq.manager;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import symq.model.host.Pulse;

/** Times how long each peer's counter has stood still, from when this observer began to watch it. */
final class HeartbeatTimer {
    /** @param moved whether the counter was seen to change, rather than just seen */
    record Sight(@Nullable Pulse pulse, Duration since, boolean moved) {}

    private final WorkingClock clock;
    private final Map<String, Sight> sights = new HashMap<>();

    HeartbeatTimer(WorkingClock clock) {
        this.clock = clock;
    }

    /** A null pulse, from a file that is missing or unreadable just now, is no news. */
    Sight observe(String peer, @Nullable Pulse pulse) {
        Sight last = sights.get(peer);
        if (last == null || (pulse != null && !pulse.equals(last.pulse()))) {
            last = new Sight(pulse, clock.read(), last != null);
            sights.put(peer, last);
        }
        return last;
    }

    Duration stillFor(Sight sight) {
        return clock.read().minus(sight.since());
    }

    /** Time in which a peer was not watched says nothing about it. */
    void watchOnly(Collection<String> peers) {
        sights.keySet().retainAll(Set.copyOf(peers));
    }
}
