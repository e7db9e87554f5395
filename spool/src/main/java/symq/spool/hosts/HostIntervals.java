package symq.spool.hosts;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import symq.model.site.Site;
import symq.spool.disk.Polling;

/**
 * How often the things that every host does are done. They slow down as a site grows, so that one file server can carry
 * it; up to 33 hosts nothing does. Hosts may disagree about the size for a while, which costs only time.
 */
public record HostIntervals(int hosts) {
    public static final HostIntervals SMALL = new HostIntervals(1);

    private static final long POLL_MILLIS_PER_HOST = 3;
    private static final long SLOWEST_POLL_MILLIS = 1000;
    private static final long BEAT_MILLIS_PER_HOST = 10;
    private static final int POLLS_PER_CHECK = 10;

    /** How a handler looks for orders. */
    public Polling polling() {
        Duration stretch = stretch();
        return new Polling(
                Polling.BRISK.quickest().plus(stretch.dividedBy(4)),
                Polling.BRISK.slowest().plus(stretch));
    }

    /** How an active manager looks for work. Senders wait for it, so it slows only enough to put more in each entry. */
    public Polling managerPolling() {
        return new Polling(Polling.BRISK.quickest().plus(stretch().dividedBy(45)), Polling.BRISK.slowest());
    }

    /** How often a handler reports when it has no news. Never fewer than five times within either timeout. */
    public Duration beat(Site.Settings settings) {
        long longest = Math.min(
                        settings.managerTimeout().toMillis(),
                        settings.hostTimeout().toMillis())
                / 5;
        long wanted = Math.min(hosts * BEAT_MILLIS_PER_HOST, longest);
        return Duration.ofMillis(Math.max(settings.heartbeat().toMillis(), wanted));
    }

    /** How long a steward leaves a busy host's report unread. Zero means that every step reads it. */
    public Duration reportGap(Site.Settings settings) {
        return Collections.min(List.of(stretch(), beat(settings)));
    }

    /** How often a daemon makes sure that its spool has been neither removed nor restored. */
    public Duration check() {
        return polling().slowest().multipliedBy(POLLS_PER_CHECK);
    }

    private Duration stretch() {
        long brisk = Polling.BRISK.slowest().toMillis();
        return Duration.ofMillis(Math.clamp(hosts * POLL_MILLIS_PER_HOST, brisk, SLOWEST_POLL_MILLIS) - brisk);
    }
}
