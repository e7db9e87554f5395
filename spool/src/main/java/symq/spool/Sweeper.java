package symq.spool;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.job.FailedJobs;
import symq.model.job.Job;
import symq.model.job.PayloadRef;
import symq.model.state.State;
import symq.spool.hosts.Permits;
import symq.spool.ledger.History;
import symq.spool.ledger.KeptPayloads;
import symq.spool.ledger.Ledger;
import symq.spool.ledger.Payloads;
import symq.spool.requests.DroppedFiles;
import symq.spool.requests.TaskFiles;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Layout;

/**
 * Deletes what crashed or careless writers leave behind. A file goes once two sweeps in a row have seen it, which
 * needs no clock. Deleting one that is still wanted only makes its writer fail and try again.
 */
public final class Sweeper {
    public static final int CLOSED_PER_SWEEP = 8;

    private final Context context;
    private final Ledger ledger;
    private final Payloads payloads;
    private Set<Path> seenLastTime = Set.of();
    private long lastClosed = -1;

    Sweeper(Context context, Ledger ledger, Payloads payloads) {
        this.ledger = ledger;
        this.context = context;
        this.payloads = payloads;
    }

    public void sweep(State state) {
        Layout layout = context.layout();
        var directories = new ArrayList<Path>();
        layout.directories().forEach(directory -> directories.add(directory.path()));
        state.hosts().forEach(host -> directories.add(layout.orders().resolve(host.name())));
        directories.add(new History(context)
                .directory(context.segmentOf(state.position().number())));

        var leftovers = new LinkedHashSet<Path>();
        for (Path directory : directories) {
            for (String name : context.store().allNames(directory)) {
                // Whoever sent a request that has waited this long has given up on it.
                // A name that is not UTF-8 cannot be spelled again, so it stays.
                if (directory.equals(layout.inbox()) || name.startsWith(".")) {
                    leftovers.add(directory.resolve(name));
                }
            }
        }
        leftovers.addAll(new TaskFiles(context, null).leftovers(state));
        leftovers.addAll(new Permits(context).leftovers(state));
        leftovers.addAll(sweepPayloads(state));
        leftovers.stream().filter(seenLastTime::contains).forEach(this::delete);
        seenLastTime = leftovers;
    }

    /** Takes the closed directories in turn, so that a sweep does not grow with the queue. Returns the drafts it met. */
    private List<Path> sweepPayloads(State state) {
        Map<Boolean, List<Long>> byClosed = payloads.directories().stream()
                .collect(Collectors.partitioningBy(directory -> Payloads.isClosed(directory, state)));
        List<Long> due = requireNonNull(byClosed.get(true)).stream()
                .sorted(Comparator.comparing(directory -> directory <= lastClosed))
                .limit(CLOSED_PER_SWEEP)
                .toList();
        lastClosed = due.isEmpty() ? -1 : due.getLast();
        return Stream.concat(due.stream(), requireNonNull(byClosed.get(false)).stream())
                .flatMap(directory -> payloads.sweep(directory, state, this::settle).stream())
                .toList();
    }

    /** Does what a committer did not live to do, wherever the horizon is. Returns the payloads that are to be kept. */
    private Set<PayloadRef> settle(Set<PayloadRef> strays) {
        List<Job> finished;
        try {
            finished = ledger.finished().withPayloads(strays);
        } catch (DamagedFileException damage) {
            // Unless a recovery has just replaced the history, they wait for its repair.
            ledger.checkPresent();
            return strays;
        }
        // Read after the history, so that it has any live job that shares a payload with these.
        State after = ledger.known();
        if (!finished.isEmpty()) {
            new KeptPayloads(context).settleInThisEpoch(finished, after);
        }
        Duration keptFor = after.site().settings().safeguards().failedKeptFor();
        return finished.stream()
                .filter(job -> FailedJobs.isKept(job, keptFor, context.ticker().now()))
                .map(Job::payload)
                .collect(Collectors.toSet());
    }

    private void delete(Path leftover) {
        Layout layout = context.layout();
        if (Stream.of(layout.inbox(), layout.tasks(), layout.streams()).anyMatch(leftover::startsWith)) {
            DroppedFiles.delete(context.store(), leftover);
        } else {
            context.store().discard(leftover);
        }
    }
}
