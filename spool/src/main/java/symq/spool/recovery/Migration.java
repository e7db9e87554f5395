package symq.spool.recovery;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import symq.model.User;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.job.Job;
import symq.spool.hosts.HostFiles;
import symq.spool.ledger.Token;
import symq.spool.migration.Format1Spool;
import symq.spool.migration.ForwardingDisk;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Layout;
import symq.spool.store.SpoolException;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Store;
import symq.spool.store.Ticker;

/**
 * Brings a spool of format 1 to today's. Any number of processes may run this at once, and any may be killed: the
 * {@link Fence} lets one switch, and the next to come goes on from what it finds. Waiting only saves work.
 */
public final class Migration {
    private static final int TRIES = 3;
    private static final Duration BEAT = Duration.ofMillis(500);
    private static final Duration FIRST_PATIENCE = Duration.ofSeconds(3);
    private static final Duration POLL = Duration.ofMillis(50);

    private final SpoolPlace place;
    private final Store store;
    private final Layout layout;

    public Migration(SpoolPlace place) {
        this.place = place;
        store = new Store(place.disk(), place.random());
        layout = new Layout(place.root());
    }

    /** Whether the spool has format 1, or had it until a switch that is not finished. */
    public boolean isDue() {
        store.disk().refresh(layout.root());
        // In this order, since the format file changes before the switch ends.
        return Format1Spool.isAt(store, layout)
                || Fence.switching(store, layout).filter(this::involvesFormat1).isPresent();
    }

    /**
     * Returns once the spool has today's format. After a failure it is whole, or its switch can be finished.
     */
    public void run(User by) {
        Duration patience = FIRST_PATIENCE;
        for (int failures = 0; ; patience = patience.multipliedBy(2)) {
            try {
                awaitOther(patience);
                // Before the look at the format, so that this epoch is one of format 1.
                Optional<Token> token = Fence.tokenIn(store, layout);
                if (!isDue()) {
                    return;
                }
                Optional<Fence> switching = Fence.switching(store, layout);
                if (switching.isEmpty()) {
                    migrate(token.orElseThrow(this::noToken), by);
                    return;
                }
                switching.get().finishSwitch();
            } catch (SpoolException failure) {
                // Another process may have taken over, or an old manager moved files that were being read.
                if (++failures >= TRIES) {
                    awaitOther(FIRST_PATIENCE);
                    if (isDue()) {
                        throw failure;
                    }
                }
            }
        }
    }

    /** What the daemons of format 1 say of themselves. Empty if there is no spool. */
    public Optional<HostFiles> olderHostFiles() {
        return ReadableChain.at(place).map(chain -> new HostFiles(chain.context()));
    }

    /** The unfinished jobs of a spool of format 1, as far as they can be read. It changes nothing. */
    public List<Job> olderJobs() {
        return ReadableChain.at(place).stream()
                .flatMap(chain -> new ChainRebuilder(
                                chain,
                                null,
                                chain.epoch() + 1,
                                new Event.Founded(new User(-1, ""), false, Learning.NONE),
                                _ -> true)
                        .state().jobs().stream())
                .toList();
    }

    private void migrate(Token token, User by) {
        Fence fence = Fence.raiseIn(token.link().position().epoch(), store, layout);
        var beating =
                new SpoolPlace(place.root(), place.host(), new BeatingDisk(fence), place.ticker(), place.random());
        // A spool that has lost its founding is refused, so this one is never written.
        new Recovery(beating, by.name(), new Event.Founded(by, false, Learning.NONE)).migrate(fence);
    }

    /** Returns when no other recovery is preparing its files, or the one that is has stood still for so long. */
    private void awaitOther(Duration patience) {
        Ticker ticker = place.ticker();
        Duration since = ticker.elapsed();
        List<Path> seen = List.of();
        for (Optional<Fence> other = Fence.preparing(store, layout);
                other.isPresent();
                other = Fence.preparing(store, layout)) {
            Path staged = other.get().staged().root();
            List<Path> now =
                    store.allNames(staged).stream().map(staged::resolve).toList();
            if (!now.equals(seen)) {
                seen = now;
                since = ticker.elapsed();
            } else if (ticker.elapsed().minus(since).compareTo(patience) >= 0) {
                return;
            }
            ticker.pause(POLL);
        }
    }

    private boolean involvesFormat1(Fence fence) {
        try {
            return Format1Spool.isAt(store, new Layout(fence.aside())) || Format1Spool.isAt(store, fence.staged());
        } catch (SpoolException notTheOwner) {
            return false;
        }
    }

    private SpoolException noToken() {
        return new DamagedFileException(layout.head() + " holds no token" + DamagedFileException.REMEDY);
    }

    /** Shows those who wait that the work goes on, by a name among the new files that keeps changing. */
    private final class BeatingDisk extends ForwardingDisk {
        private final Path staged;
        private Duration last = place.ticker().elapsed();
        private long beats;

        BeatingDisk(Fence fence) {
            super(place.disk());
            staged = fence.staged().root();
        }

        @Override
        protected Path pathFor(Path asked) {
            Duration now = place.ticker().elapsed();
            if (now.minus(last).compareTo(BEAT) >= 0) {
                last = now;
                store.discard(staged.resolve(".beat." + beats));
                try {
                    store.disk().create(staged.resolve(".beat." + ++beats), new byte[0], Layout.PRIVATE_FILE, false);
                } catch (IOException failure) {
                    // The work is about to meet the same trouble.
                }
            }
            return asked;
        }
    }
}
