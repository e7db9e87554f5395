package symq.spool.ledger;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.job.Job;
import symq.model.state.Draft;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;
import symq.spool.store.NewerFileException;
import symq.spool.store.SpoolException;

/**
 * One reader's copy of the ledger: the state, and what has happened since the last segment known to be packed.
 *
 * <p>It takes in only entries that are durably in the chain, so whatever is acknowledged or launched on its word
 * survives a power loss. Not thread-safe.
 */
public final class Replica {
    private static final int LOOKS = 8;

    /** About as many of a checkpoint's jobs are read in the time that one entry takes to replay. */
    private static final int JOBS_PER_ENTRY = 4;

    /** Sees every event in order, for an audit. */
    public interface Witness {
        void event(State before, Event event);

        void segment(Segment segment);
    }

    private final Context context;
    private final Chain chain;
    private final History history;
    private final Checkpoints checkpoints;
    private final @Nullable Witness witness;

    private Link link = Link.ORIGIN;
    /** Any thread may read this. */
    private volatile State state = State.EMPTY;

    private final List<Segment> full = new ArrayList<>();
    private List<Chain.Stored> entries = new ArrayList<>();
    private Map<JobId, Job> finished = new LinkedHashMap<>();

    /** With a witness, it replays from the oldest entry that is kept and uses no checkpoint. */
    public Replica(Context context, Chain chain, History history, Checkpoints checkpoints, @Nullable Witness witness) {
        this.context = context;
        this.chain = chain;
        this.history = history;
        this.checkpoints = checkpoints;
        this.witness = witness;
    }

    public Link link() {
        return link;
    }

    public State state() {
        return state;
    }

    /** Catches up with a head that someone has seen. One that is no later than ours is a stale listing. */
    public void advanceTo(Link head) {
        if (!head.position().isAfter(link.position())) {
            return;
        }
        chain.requireKnownEpoch(head);
        Link missing = head;
        for (int look = 0; look < LOOKS; look++) {
            // An entry that is missing has most likely just been packed.
            if (look > 0 || head.number() - link.number() >= context.segmentEntries()) {
                skipThroughPacked(look > 1);
            }
            Optional<Link> gap = followParents(head);
            if (gap.isEmpty()) {
                return;
            }
            missing = gap.get();
            context.ticker().pause(Duration.ofMillis(10L * look));
        }
        throw unrecoverable(chain.file(missing) + " is missing");
    }

    /** Takes in the next entry, which must be durably in the chain. */
    public void append(Chain.Stored stored) {
        Entry entry = stored.entry();
        if (!entry.parentLink().equals(link)) {
            throw unrecoverable(chain.file(entry.link()) + " does not follow the entry before it");
        }
        State next = state.entering(entry.position(), entry.time());
        var ended = new ArrayList<Job>();
        try {
            for (Event event : entry.events()) {
                State before = next;
                if (event instanceof Event.LevelRaised raised) {
                    requireKnownLevel(raised.level());
                }
                next = Replay.replay(before, event);
                if (event instanceof Event.Finished end) {
                    ended.add(Replay.finishedJob(before, end));
                }
                if (witness != null) {
                    witness.event(before, event);
                }
            }
        } catch (IllegalStateException misfit) {
            throw unrecoverable(chain.file(entry.link()) + " cannot be replayed: " + misfit.getMessage());
        }
        take(stored, next, ended);
    }

    /** The same for an entry of this process's, which has been replayed as it was drafted. */
    void append(Chain.Stored stored, Draft draft) {
        take(stored, draft.state(), draft.finished());
    }

    private void take(Chain.Stored stored, State next, List<Job> ended) {
        link = stored.entry().link();
        state = next;
        entries.add(stored);
        ended.forEach(job -> finished.put(job.id(), job));
        if (link.number() % context.segmentEntries() == 0) {
            closeSegment();
        }
    }

    /** The id that the chain holds for a number that this replica has passed. */
    String idAt(long number) {
        long segment = context.segmentOf(number);
        List<Chain.Stored> run = segment == context.segmentOf(link.number() + 1)
                ? entries
                : full.stream()
                        .filter(held -> held.number() == segment)
                        .findFirst()
                        .map(Segment::entries)
                        .orElseGet(() -> history.entries(segment));
        return run.get((int) ((number - 1) % context.segmentEntries())).entry().id();
    }

    public void resumeAt(Checkpoints.Checkpoint checkpoint) {
        requireKnownLevel(checkpoint.state().level());
        link = checkpoint.link();
        state = new State(checkpoint.state());
        full.clear();
        entries = new ArrayList<>();
        finished = new LinkedHashMap<>();
    }

    /** The entries since the last full segment. */
    public List<Chain.Stored> unpacked() {
        return List.copyOf(entries);
    }

    /** Oldest first. Some may have been packed by another manager. */
    public List<Segment> fullSegments() {
        return List.copyOf(full);
    }

    public void forgetThrough(Segment packed) {
        full.removeIf(segment -> segment.number() <= packed.number());
    }

    /** How many segments must be looked for in the history rather than here. */
    public long segmentsBehind() {
        return full.isEmpty()
                ? context.segmentOf(link.number() + 1)
                : full.getFirst().number();
    }

    Optional<Job> recentlyFinished(JobId id) {
        return recent().map(jobs -> jobs.get(id))
                .filter(Objects::nonNull)
                .findFirst()
                .or(() -> id.isArray()
                        ? recent().flatMap(jobs -> jobs.values().stream())
                                .filter(job -> job.answersTo(id))
                                .findFirst()
                        : Optional.empty());
    }

    List<Job> recentlyFinished() {
        return recent().flatMap(jobs -> jobs.values().stream()).toList();
    }

    private Stream<Map<JobId, Job>> recent() {
        return Stream.concat(full.stream().map(Segment::finished), Stream.of(finished));
    }

    /** What follows may break any rule that this version knows, and must not be taken for damage. */
    private void requireKnownLevel(int level) {
        int newest = context.envelope().newestLevel();
        if (level > newest) {
            throw new NewerFileException(
                    context.layout().root(), "feature level %d, and this symq reads up to %d".formatted(level, newest));
        }
    }

    private void closeSegment() {
        var segment = new Segment(context.segmentOf(link.number()), entries, finished, link, state);
        entries = new ArrayList<>();
        finished = new LinkedHashMap<>();
        full.add(segment);
        if (witness != null) {
            witness.segment(segment);
        }
        // A reader that never packs must not hold on to everything.
        try {
            while (full.size() > 1 && history.has(full.getFirst().number())) {
                full.removeFirst();
            }
        } catch (SpoolException unreadable) {
            // Holding a segment for longer costs only memory.
        }
    }

    /** Replaying a few segments is quicker than reading a deep queue again, but a checkpoint gets round damage to them. */
    private void skipThroughPacked(boolean stuck) {
        int worthReplaying = state.jobs().size() / JOBS_PER_ENTRY;
        if (!stuck && witness == null && worthReplaying > 0) {
            try {
                replayPacked(link.number() + worthReplaying);
                return;
            } catch (DamagedFileException damage) {
                // Met again below, if no checkpoint lies beyond it.
            }
        }
        replayPacked(link.number());
    }

    private void replayPacked(long checkpointAfter) {
        if (witness == null) {
            checkpoints.latestAfter(checkpointAfter).ifPresent(this::resumeAt);
        }
        if (history.baseNumber() > link.number()) {
            history.base().ifPresent(this::resumeAt);
        }
        for (long segment = context.segmentOf(link.number() + 1); history.has(segment); segment++) {
            for (Chain.Stored stored : history.entries(segment)) {
                if (stored.entry().position().isAfter(link.position())) {
                    append(stored);
                }
            }
        }
    }

    /** Returns the entry that it could not find, if any. */
    private Optional<Link> followParents(Link head) {
        var unseen = new ArrayDeque<Chain.Stored>();
        for (Link at = head; at.number() > link.number(); ) {
            Optional<Chain.Stored> stored;
            try {
                stored = chain.read(at);
            } catch (DamagedFileException damage) {
                throw unrecoverable(String.valueOf(damage.getMessage()));
            }
            if (stored.isEmpty()) {
                return Optional.of(at);
            }
            unseen.addFirst(stored.get());
            at = stored.get().entry().parentLink();
        }
        if (!unseen.isEmpty() && !unseen.getLast().entry().proposed()) {
            chain.forceHead();
        }
        unseen.forEach(this::append);
        return Optional.empty();
    }

    private static DamagedFileException unrecoverable(String problem) {
        return new DamagedFileException(
                problem + "; nothing can be committed until that file is restored, or symq repair"
                        + " has been run (docs/reference/site/recovery.md). Running jobs are not affected");
    }
}
