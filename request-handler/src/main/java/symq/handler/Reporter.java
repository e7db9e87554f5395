package symq.handler;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import symq.model.Position;
import symq.model.host.Pulse;
import symq.model.host.Report;
import symq.model.outcome.Usage;
import symq.model.site.Hardware;
import symq.model.site.HostIdentity;
import symq.spool.hosts.HostMailbox;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Ticker;

/**
 * Publishes a report when it has news or a heartbeat is due. Usage and GPUs' readings are no news: they change all the time.
 * News that nobody waits for, such as that a job has started, is held back a little, since a short job's end will replace it.
 */
final class Reporter {
    private static final Duration HELD_BACK = PermitHolder.KEPT_BACK;

    record Content(
            Position obeyed,
            boolean stopped,
            List<Report.Item> items,
            @Nullable String permit,
            @Nullable String trouble) {
        Content withoutUsage() {
            return new Content(
                    obeyed, stopped, items.stream().map(Content::withoutUsage).toList(), permit, trouble);
        }

        /** Whether a manager can act on something in it that the earlier one lacks. */
        boolean isUrgentAfter(Content earlier) {
            return stopped
                    || earlier.stopped
                    || earlier.obeyed.equals(Position.NONE)
                    || !Objects.equals(trouble, earlier.trouble)
                    || (permit != null && !permit.equals(earlier.permit))
                    || !Set.copyOf(earlier.awaited()).containsAll(awaited());
        }

        private List<Report.Item> awaited() {
            return items.stream()
                    .filter(item -> !(item.progress() instanceof Report.Running))
                    .toList();
        }

        private static Report.Item withoutUsage(Report.Item item) {
            return new Report.Item(
                    item.attempt(),
                    switch (item.progress()) {
                        case Report.Running running -> new Report.Running(running.sessionId(), Usage.NONE);
                        case Report.Holding _ -> new Report.Holding(Usage.NONE);
                        case Report.Ended ended -> ended;
                    });
        }
    }

    private final HostMailbox mailbox;
    private final Workplace workplace;
    private final Ticker ticker;
    private final Pulse.DaemonId daemon;
    private Hardware hardware;
    private final String incarnation;
    private final HostIdentity residence;

    private long beat;
    private boolean beatChecked;
    private @Nullable Content published;
    private Duration publishedAt = Duration.ZERO;
    private @Nullable Duration newsSince;

    Reporter(HostMailbox mailbox, Workplace workplace, Ticker ticker, Pulse.DaemonId daemon, Hardware hardware) {
        this.mailbox = mailbox;
        this.workplace = workplace;
        this.ticker = ticker;
        this.daemon = daemon;
        this.hardware = hardware;
        this.incarnation = workplace.incarnation();
        this.residence = workplace.residence();
        this.beat = workplace.run() << Integer.SIZE;
    }

    /** Says whether there was news. */
    boolean publish(Content content, Duration heartbeat) {
        Content gist = content.withoutUsage();
        boolean news = !gist.equals(published);
        Duration now = ticker.elapsed();
        newsSince = news ? requireNonNullElse(newsSince, now) : null;
        if (published == null
                || (news && gist.isUrgentAfter(published))
                || !untilDue(heartbeat).isPositive()) {
            var pulse = new Pulse(nextBeat(), daemon, ticker.now(), content.stopped());
            published = null; // A write that fails may have landed or not.
            mailbox.publish(new Report(
                    pulse,
                    incarnation,
                    content.obeyed(),
                    workplace.withOutsiders(hardware),
                    content.items(),
                    residence,
                    content.permit(),
                    content.trouble(),
                    workplace.gpuReadings()));
            published = gist;
            publishedAt = now;
            newsSince = null;
        }
        return news;
    }

    /** Reports are not forced, so after a power loss the one that stands may be older than one that was heard. */
    void goOnFrom(long heard) {
        beat = Math.max(beat, heard);
    }

    void offer(Hardware changed) {
        hardware = changed;
        published = null;
    }

    Duration untilDue(Duration heartbeat) {
        Duration beatAt = publishedAt.plus(heartbeat);
        Duration due = newsSince == null ? beatAt : Collections.min(List.of(beatAt, newsSince.plus(HELD_BACK)));
        return due.minus(ticker.elapsed());
    }

    boolean saidStopped() {
        return published != null && published.stopped();
    }

    private long nextBeat() {
        if (!beatChecked) {
            beat = Math.max(beat, standingBeat());
            beatChecked = true;
        }
        return ++beat;
    }

    /** The run counter starts again when a reboot empties the local directory. */
    private long standingBeat() {
        try {
            return mailbox.report().map(report -> report.pulse().beat()).orElse(0L);
        } catch (DamagedFileException aboutToBeReplaced) {
            return 0;
        }
    }
}
