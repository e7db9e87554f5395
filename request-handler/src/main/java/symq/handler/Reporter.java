package symq.handler;

import java.time.Duration;
import java.util.List;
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

/** Publishes a report when it has news or a heartbeat is due. Usage and GPUs' readings are no news: they change all the time. */
final class Reporter {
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
        if (news || now.minus(publishedAt).compareTo(heartbeat) >= 0) {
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

    Duration untilNextBeat(Duration heartbeat) {
        return publishedAt.plus(heartbeat).minus(ticker.elapsed());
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
