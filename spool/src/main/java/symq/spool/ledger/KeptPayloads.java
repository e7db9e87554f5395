package symq.spool.ledger;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.model.job.FailedJobs;
import symq.model.job.Job;
import symq.model.job.PayloadRef;
import symq.model.payload.Payload;
import symq.model.state.State;
import symq.spool.store.Context;
import symq.spool.store.Layout;
import symq.spool.store.SpoolException;
import symq.spool.store.Store;

/**
 * The payloads of jobs that failed or were deleted, in {@code payloads/kept/HOUR/SECOND.JOB} by the time of their ends.
 * So the history's record of a job says where its payload is, a name says when it goes, and the state knows nothing of them.
 *
 * <p>A payload moves by a hard link and a deletion, and neither is forced. One whose move is lost or never made is still read
 * where it was, until a sweep moves it. Only where there are no links is it copied, and forced.
 */
public final class KeptPayloads {
    private static final Logger LOG = LoggerFactory.getLogger(KeptPayloads.class);

    /** So that a long backlog does not hold up packing. */
    private static final int DELETIONS_AT_ONCE = 10_000;

    private static final int SECONDS_PER_DIRECTORY = 3600;

    private final Context context;
    private final Store store;
    private final Payloads live;

    public KeptPayloads(Context context) {
        this.context = context;
        store = context.store();
        live = new Payloads(context);
    }

    /**
     * Keeps or deletes the payloads of jobs that have finished. It may be repeated, and takes none that a live job has.
     *
     * @param finished no tasks
     * @param after a state in which they all have
     */
    public void settle(Collection<Job> finished, State after) {
        Duration keptFor = keptFor(after);
        Instant now = context.ticker().now();
        var owed = new HashSet<PayloadRef>();
        for (Job job : finished) {
            // A firing gets a name of its own too, since its recurring job may live for years.
            if (FailedJobs.isKept(job, keptFor, now) && !keep(live.file(job.payload()), file(job))) {
                owed.add(job.payload());
            }
        }
        finished.stream()
                .map(Job::payload)
                .distinct()
                .filter(ref -> !after.needs(ref) && !owed.contains(ref))
                .forEach(live::discard);
    }

    /** The same, for a process that may have slept through a recovery since it read that state. */
    public void settleInThisEpoch(Collection<Job> finished, State after) {
        new Chain(context).inThisEpoch(() -> settle(finished, after));
    }

    /** Of a job that is live or {@link FailedJobs#isKept}. */
    public Optional<Payload> read(Job job) {
        // It may be moved at any moment, but only this way.
        return live.read(job.payload()).or(() -> {
            store.disk().refresh(context.layout().payloads());
            store.disk().refresh(context.layout().keptPayloads());
            return context.read(file(job), Payload.class);
        });
    }

    /**
     * Deletes those whose time is up, also among what recoveries have set aside.
     *
     * @return false if there are more of them than one call deletes
     */
    public boolean expire(State state) {
        Layout layout = context.layout();
        Duration keptFor = keptFor(state);
        List<Path> expired = Stream.concat(
                        Stream.of(layout),
                        store.names(layout.aside()).stream()
                                .filter(name -> name.matches("[0-9a-f]{16}"))
                                .map(name -> new Layout(layout.aside().resolve(name))))
                .flatMap(each -> expiredIn(each.keptPayloads(), keptFor))
                .limit(DELETIONS_AT_ONCE)
                .toList();
        if (!expired.isEmpty()) {
            new Chain(context).inThisEpoch(() -> expired.forEach(store::discard));
        }
        return expired.size() < DELETIONS_AT_ONCE;
    }

    /** The files whose time is not up. */
    public Stream<Path> files(State state) {
        Duration keptFor = keptFor(state);
        return numbered(context.layout().keptPayloads())
                .flatMap(this::numbered)
                .filter(file -> !hasExpired(number(file) + 1, keptFor));
    }

    /** Gives a spool that is being rebuilt those whose time is not up. */
    public void copyFrom(KeptPayloads source, State state) {
        source.files(state).forEach(file -> {
            Path copy = directory(number(file)).resolve(String.valueOf(file.getFileName()));
            makeDirectoryOf(copy);
            source.store.read(file).ifPresent(bytes -> store.createDurably(copy, bytes, Layout.PRIVATE_FILE));
        });
    }

    private Stream<Path> expiredIn(Path top, Duration keptFor) {
        return numbered(top)
                .filter(hour -> hasExpired(number(hour) * SECONDS_PER_DIRECTORY, keptFor))
                .flatMap(hour -> hasExpired((number(hour) + 1) * SECONDS_PER_DIRECTORY, keptFor)
                        // With any draft that a crash has left.
                        ? Stream.concat(store.allNames(hour).stream().map(hour::resolve), Stream.of(hour))
                        : numbered(hour).filter(file -> hasExpired(number(file) + 1, keptFor)));
    }

    private boolean hasExpired(long second, Duration keptFor) {
        return FailedJobs.hasExpired(
                Instant.ofEpochSecond(second), keptFor, context.ticker().now());
    }

    private Stream<Path> numbered(Path directory) {
        return store.names(directory).stream()
                .filter(name -> name.matches("\\d{1,12}(\\.\\d+)?"))
                .map(directory::resolve);
    }

    /** Whether it has its new name. No rename would do, as those are atomic only within a directory on some filesystems. */
    private boolean keep(Path from, Path to) {
        if (link(from, to)) {
            return true;
        }
        try {
            makeDirectoryOf(to);
            if (link(from, to)) {
                return true;
            }
            Optional<byte[]> content = store.read(from);
            content.ifPresent(bytes -> store.publish(to, bytes, Layout.PRIVATE_FILE, true));
            return content.isPresent();
        } catch (SpoolException failure) {
            // A full disk must not keep the other payloads of an entry from being deleted.
            LOG.debug("cannot keep {}: {}", from, failure.getMessage());
            return false;
        }
    }

    private boolean link(Path from, Path to) {
        try {
            store.disk().link(from, to);
            return true;
        } catch (IOException failure) {
            return failure instanceof FileAlreadyExistsException;
        }
    }

    private void makeDirectoryOf(Path file) {
        store.makeDirectory(context.layout().keptPayloads(), Layout.PRIVATE_DIRECTORY);
        store.makeDirectory(requireNonNull(file.getParent()), Layout.PRIVATE_DIRECTORY);
    }

    private Path file(Job job) {
        long second = job.modified().getEpochSecond();
        return directory(second).resolve(second + "." + job.id().number());
    }

    private Path directory(long second) {
        return context.layout().keptPayloads().resolve(Long.toString(second / SECONDS_PER_DIRECTORY));
    }

    private static long number(Path path) {
        return Context.leadingNumber(String.valueOf(path.getFileName()));
    }

    private static Duration keptFor(State state) {
        return state.site().settings().safeguards().failedKeptFor();
    }
}
