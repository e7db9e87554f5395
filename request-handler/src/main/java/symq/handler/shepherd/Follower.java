package symq.handler.shepherd;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import symq.handler.Terms;
import symq.handler.Workplace;
import symq.model.job.Attempt;
import symq.model.outcome.PartEnd;

/** Follows one started attempt, on a thread of its own, until no process of it is left. */
public final class Follower implements AutoCloseable {
    private static final Duration RETRY = Duration.ofMillis(20);
    /** No shepherd writes more often. */
    private static final long FRESH_NANOS = Duration.ofMillis(100).toNanos();

    /** Its first record comes sooner, and is wanted for the first report. */
    private static final long FIRST_NANOS = Duration.ofMillis(20).toNanos();

    private final AttemptFiles files;
    private final AttemptFiles.Note note;
    private final ForkServer server;
    private volatile @Nullable ShepherdLink link;
    private volatile @Nullable PartEnd end;
    private volatile boolean closed;
    /** The latest loan for which the shepherd has said that the attempt stands still. */
    private volatile int confirmedLoan;

    /** Done when the link is made and every message so far is sent. */
    private CompletableFuture<?> sent;

    private ShepherdRecord latest;
    private long readAt = System.nanoTime();
    private int shepherdPid;
    private int signalsSent;
    private @Nullable Terms termsSent;
    /** Each loan of its processors has a number, so that a late answer is never taken for the next one's. */
    private int loan;

    private boolean lending;
    private boolean graceSent;
    private boolean killSent;
    private boolean excessSent;
    private boolean disowned;

    /** @param terms those that the shepherd has, or null if an earlier handler may have changed them */
    public Follower(
            AttemptFiles files, AttemptFiles.Note note, @Nullable Terms terms, ForkServer server, Runnable wake) {
        this.server = server;
        this.files = files;
        this.note = note;
        this.termsSent = terms;
        // Only a shepherd that an earlier handler started has written anything yet.
        this.latest = terms == null ? files.shepherdRecord() : ShepherdRecord.BLANK;
        this.loan = latest.loan();
        this.confirmedLoan = loan;
        this.lending = loan != 0;
        var connected = new CompletableFuture<Boolean>();
        this.sent = connected;
        Thread.startVirtualThread(() -> {
            connect();
            connected.complete(true);
            end = awaitEnd(wake);
            wake.run();
        });
    }

    public Workplace.Status status() {
        PartEnd known = end;
        if (known != null) {
            return new Workplace.Over(known);
        }
        if (System.nanoTime() - readAt > (latest.sessionId() > 0 ? FRESH_NANOS : FIRST_NANOS)) {
            ShepherdRecord fresh = files.shepherdRecord();
            latest = fresh.sessionId() > 0 ? fresh : latest;
            readAt = System.nanoTime();
        }
        boolean standsStill = lending && confirmedLoan == loan && !graceSent && !killSent;
        return new Workplace.Live(note.claim(), latest.sessionId(), latest.usage(), standsStill);
    }

    public AttemptFiles.Note note() {
        return note;
    }

    /** For an attempt with GPUs, the ancestor of all its processes: its shepherd, or else its script. 0 before it starts. */
    public int rootPid() {
        if (shepherdPid == 0) {
            shepherdPid = files.shepherdPid();
        }
        return shepherdPid > 0 ? shepherdPid : latest.sessionId();
    }

    public boolean isPaused() {
        return termsSent != null && termsSent.pause() != Terms.Pause.NONE;
    }

    public void endOverGpuShare(long usedBytes, long shareBytes) {
        if (!excessSent) {
            excessSent = true;
            send(shepherd -> shepherd.endOverGpuShare(usedBytes, shareBytes));
        }
    }

    public void signal(List<Integer> signals) {
        for (; signalsSent < signals.size(); signalsSent++) {
            int place = signalsSent;
            send(shepherd -> shepherd.signal(place, signals.get(place)));
        }
    }

    public void holdTo(Terms terms) {
        if (!terms.equals(termsSent)) {
            termsSent = terms;
            boolean lends = terms.pause() == Terms.Pause.LENDING;
            if (lends && !lending) {
                loan = loan % ShepherdRecord.HIGHEST_LOAN + 1;
            }
            lending = lends;
            int asked = lends ? loan : 0;
            send(shepherd -> shepherd.holdTo(terms, asked));
        }
    }

    public void beginGrace(Duration grace) {
        if (!graceSent) {
            graceSent = true;
            send(shepherd -> shepherd.beginGrace(grace));
        }
    }

    public void kill(Duration delay, Attempt.@Nullable Cause cause) {
        if (!killSent) {
            killSent = true;
            send(shepherd -> shepherd.kill(Math.clamp(delay.toMillis(), 0, Integer.MAX_VALUE), cause));
        }
    }

    public void disown() {
        if (!disowned) {
            disowned = true;
            send(ShepherdLink::disown);
        }
    }

    /** Makes the attempt's files anew if they were removed, so that a later handler can adopt it. */
    public void restoreIfRemoved() throws IOException {
        if (end == null && link != null && Files.notExists(files.marker())) {
            files.restore(note);
            send(ShepherdLink::reenterDirectory);
        }
    }

    /** Gives the shepherd until then, by {@link System#nanoTime}, to put its marker back. */
    public void awaitMarker(long deadline) {
        while (end == null && link != null && Files.notExists(files.marker()) && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(RETRY.toNanos());
        }
    }

    public void announceTasks() {
        send(ShepherdLink::announceTasks);
    }

    /** On another thread: a stopped shepherd reads nothing, and that must not hold up the handler. */
    private void send(Consumer<ShepherdLink> message) {
        sent = sent.thenRunAsync(() -> Optional.ofNullable(link).ifPresent(message), Thread::startVirtualThread);
    }

    /** Only a refusal shows that the shepherd has ended. Running out of descriptors, say, does not. */
    private void connect() {
        while (!closed) {
            try {
                link = ShepherdLink.connect(files.marker()).orElse(null);
                break;
            } catch (IOException unknown) {
                LockSupport.parkNanos(RETRY.toNanos());
            }
        }
        if (closed) {
            Quietly.close(link);
        }
    }

    /** Null if we stopped following first. */
    private @Nullable PartEnd awaitEnd(Runnable wake) {
        ShepherdLink shepherd = link;
        PartEnd told = shepherd == null
                ? null
                : shepherd.awaitEnd(confirmed -> {
                    confirmedLoan = confirmed;
                    wake.run();
                });
        if (told != null) {
            return told;
        }
        ShepherdRecord last = files.shepherdRecord();
        if (last.end() != null) {
            return last.end();
        }
        awaitKeeper();
        var strays = new Strays(server, files.directory(), note.cookie(), shepherd == null ? 0 : last.sessionId());
        while (!closed && strays.killSome()) {
            LockSupport.parkNanos(RETRY.toNanos());
        }
        return closed
                ? null
                : new PartEnd.Lost("its shepherd was killed, or %s was damaged or removed"
                        .formatted(files.directory().resolve("record")));
    }

    /** It holds the marker's socket, and takes no connection, until it has killed all that the shepherd left. */
    private void awaitKeeper() {
        Quietly.close(link);
        connect();
        ShepherdLink keeper = link;
        if (keeper != null) {
            var _ = keeper.awaitEnd(_ -> {});
        }
    }

    /** Leaves the attempt running. */
    @Override
    public void close() {
        closed = true;
        Quietly.close(link);
    }
}
