package symq.manager;

import java.time.Duration;
import symq.model.site.Site;
import symq.model.state.State;

/**
 * Keeps the horizon at a head that this manager saw long ago. The delay is only a courtesy to slow requests: one that
 * falls behind the horizon is refused, never applied twice.
 */
final class Horizon {
    /** In units of {@code manager_timeout}: two minutes by default, and three times what a sender waits. */
    private static final int DELAY = 12;

    private long reached;
    private long next;
    private Duration nextSince = Duration.ZERO;

    static Duration delay(Site.Settings settings) {
        return settings.managerTimeout().multipliedBy(DELAY);
    }

    /** @param now by the {@link WorkingClock} */
    long advance(State state, Duration now) {
        if (now.minus(nextSince).compareTo(delay(state.site().settings())) >= 0) {
            reached = next;
            next = state.position().number();
            nextSince = now;
        }
        return reached;
    }
}
