package symq.spool.ledger;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import symq.model.Position;
import symq.model.event.Event;
import symq.model.job.Job;
import symq.model.request.Answer;
import symq.model.state.Decision;
import symq.model.state.Draft;
import symq.model.state.State;
import symq.spool.disk.Underway;
import symq.spool.store.Context;
import symq.spool.store.Envelope;
import symq.spool.store.OutcomeUnknownException;
import symq.spool.store.SpoolException;

/**
 * Reads and extends the chain of entries. Thread-safe: changes that arrive while one is being written share the next
 * entry, so the cost of each falls as load rises.
 */
public final class Ledger {

    private static final int RACES = 200;
    private static final int CHANGES_PER_ENTRY = 1000;

    /** An entry that this ledger has committed, with the jobs and tasks that it has {@code finished}. */
    public record Committed(State before, List<Event> events, List<Job> finished, State after) {}

    /**
     * Has events that need no entry of their own, and go along with this ledger's submissions. Other changes carry none: a delete
     * may be several requests, and the first must not start what the next is to delete.
     */
    public interface Passenger {
        /** What follows from the entry so far. It may be asked again, on any thread, and must not throw. */
        List<Event> board(State state);

        /** The commit is over, whatever came of it. */
        default void alight() {}
    }

    private record Change(Function<State, Decision> decide, Underway payloads, CompletableFuture<Answer> result) {}

    private final Context context;
    private final String writer;
    private final Consumer<Committed> listener;
    private final Chain chain;
    private final History history;

    private final Checkpoints checkpoints;
    private final ConcurrentLinkedQueue<Change> waiting = new ConcurrentLinkedQueue<>();

    /** Fair, so that senders who are waiting to read the head get through together, and then share an entry. */
    private final ReentrantLock lock = new ReentrantLock(true);

    private final Replica replica;
    private final Proposals proposals;
    private final Committer committer;
    private final CommitTurns turns;
    private final FinishedJobs finished;
    private volatile Passenger passenger = _ -> List.of();

    /** @param listener is told of each entry that this ledger commits, once it is durable, and must not throw */
    public Ledger(Context context, String writer, Consumer<Committed> listener) {
        this.context = context;
        this.writer = writer;
        this.listener = listener;
        chain = new Chain(context);
        history = new History(context);

        checkpoints = new Checkpoints(context);
        replica = new Replica(context, chain, history, checkpoints, null);
        proposals = new Proposals(context, chain);
        committer = new Committer(context, chain, replica, proposals);
        turns = new CommitTurns(context);
        finished = new FinishedJobs(context, history, replica, lock);
    }

    /** The state at the head. It is durable, whoever wrote it. */
    public State refresh() {
        return stateAt(chain.token());
    }

    private State stateAt(Token token) {
        // While the lock is taken, the proposal is this process's own, or is being seen to.
        if (proposals.isOverdue(token) && !lock.isLocked()) {
            Proposals.ifAllowed(() -> proposals.settle(token));
            return advanceTo(chain.head());
        }
        return advanceTo(token.link());
    }

    /** For a reader who must miss nothing: after a power loss, the token may only propose an entry that was acknowledged. */
    public void outwaitProposal() {
        Proposals.ifAllowed(proposals::outwait);
    }

    public void carry(Passenger only) {
        passenger = only;
    }

    /** Whose the spool is, and whether it is shared. That never changes, so it needs no reading of a deep queue. */
    public Event.Founded founding() {
        State known = known();
        return known.position().number() > 0
                ? known.founding()
                : checkpoints.founding().orElseGet(() -> refresh().founding());
    }

    /** As {@link #refresh}, but a look at the head that is only a moment old will do. That spares a file server's round trips. */
    public State asLastSeen() {
        return stateAt(chain.lastSeenToken());
    }

    public void checkPresent() {
        var _ = chain.head();
    }

    /** Catches up with a head from a heartbeat, in case this host's listing is stale. */
    public State advanceTo(Link head) {
        State known = known();
        if (!head.position().isAfter(known.position())) {
            return known;
        }
        return locked(() -> {
            replica.advanceTo(head);
            return replica.state();
        });
    }

    /** The state as last read or written here, with no look at the spool. */
    public State known() {
        return replica.state();
    }

    /** The last entry that has been read or written here. */
    public Link link() {
        return locked(replica::link);
    }

    /** The entries after one position, up to another. Reads no file, so it leaves out any that have been packed. */
    public List<Entry> entriesBetween(Position after, Position last) {
        return locked(replica::unpacked).stream()
                .map(Chain.Stored::entry)
                .filter(entry ->
                        entry.position().isAfter(after) && !entry.position().isAfter(last))
                .toList();
    }

    /**
     * Commits what {@code decide} makes of the state at the head, and returns once that is durable. It is called again
     * if another committer gets there first, perhaps on another thread, so it must be pure.
     *
     * @throws OutcomeUnknownException if the change may have been made; after any other exception it has not
     */
    public Answer commit(Function<State, Decision> decide) {
        return commit(decide, Underway.DONE);
    }

    /** The same, for events that name {@link Payloads} which are still being made durable. */
    public Answer commit(Function<State, Decision> decide, Underway payloads) {
        var change = new Change(decide, payloads, new CompletableFuture<>());
        waiting.add(change);
        lock.lock();
        try {
            while (!change.result().isDone()) {
                commitWaiting();
            }
        } finally {
            lock.unlock();
        }
        return Underway.resultOf(change.result());
    }

    public FinishedJobs finished() {
        return finished;
    }

    /** Packs full segments and saves a checkpoint. Commits go on meanwhile. */
    public void pack() {
        List<Segment> segments = locked(replica::fullSegments);
        if (segments.isEmpty()) {
            return;
        }
        Segment last = segments.getLast();
        chain.inThisEpoch(() -> {
            segments.forEach(history::secure);
            // A recovery that has begun is reading the loose entries.
            checkPresent();
            checkpoints.save(last);
            chain.discardThrough(last.last().number());
        });
        var _ = locked(() -> {
            replica.forgetThrough(last);
            return last;
        });
    }

    private void commitWaiting() {
        var batch = new ArrayList<Change>();
        for (Change next; batch.size() < CHANGES_PER_ENTRY && (next = waiting.poll()) != null; ) {
            batch.add(next);
        }
        try {
            committer.settleEarlier();
            for (int race = 0; race < RACES; race++) {
                boolean waited = turns.awaitTurn(race, replica.link().number());
                // Callers have mostly just looked, and the rename will tell if the head has moved since.
                boolean looks = race > 0
                        || waited
                        || committer.proposes()
                        || replica.link().number() == 0;
                if (looks) {
                    committer.catchUp();
                }
                if (tryCommit(batch, looks)) {
                    return;
                }
                backOff(race);
            }
            throw new SpoolException("the spool " + context.layout().root() + " is too busy; try again");
        } catch (RuntimeException failure) {
            batch.forEach(change -> change.result().completeExceptionally(failure));
        } finally {
            passenger.alight();
            turns.endTurn();
            // Only an Error leaves any undone, and their threads must not wait for ever.
            batch.stream()
                    .filter(change -> !change.result().isDone())
                    .forEach(change -> change.result()
                            .completeExceptionally(new OutcomeUnknownException("the commit was cut short")));
        }
    }

    /** @param looked whether the replica has just caught up */
    private boolean tryCommit(List<Change> batch, boolean looked) {
        State before = replica.state();
        Link parent = replica.link();
        var draft = new Draft(
                before.entering(parent.position().next(), context.ticker().now()));
        var answers = new LinkedHashMap<Change, Answer>();
        var included = new ArrayList<Change>();
        for (Change change : batch) {
            try {
                if (!change.result().isDone()) {
                    Decision decision = change.decide().apply(draft.state());
                    requireWithinLevel(draft.state(), decision.events());
                    draft.addAll(decision.events());
                    answers.put(change, decision.answer());
                    if (!decision.events().isEmpty()) {
                        included.add(change);
                    }
                }
            } catch (RuntimeException bug) {
                change.result().completeExceptionally(bug);
            }
        }
        if (!draft.events().isEmpty()) {
            if (draft.events().stream().anyMatch(Event.Submitted.class::isInstance)) {
                takeOnPassenger(draft);
            }
            List<Event> events = draft.events();
            State after = draft.state();
            var entry = new Entry(
                    after.position(),
                    context.store().uniqueId(),
                    parent.id(),
                    after.time(),
                    writer,
                    events,
                    null,
                    committer.proposes());
            if (!commitFor(included, entry, draft)) {
                return false;
            }
            turns.endTurn();
            listener.accept(new Committed(before, events, draft.finished(), after));
        } else if (!looked && chain.head().position().isAfter(parent.position())) {
            return false;
        }
        answers.forEach((change, answer) -> change.result().complete(answer));
        return true;
    }

    private void takeOnPassenger(Draft draft) {
        List<Event> events = passenger.board(draft.state());
        try {
            requireWithinLevel(draft.state(), events);
            draft.addAll(events);
        } catch (SpoolException aboveLevel) {
            // It is told so when it commits for itself.
        }
    }

    /** A payload that fails before the token is touched fails its own change, and the others are tried again. */
    private boolean commitFor(List<Change> changes, Entry entry, Draft draft) {
        try {
            return committer.commit(
                    entry,
                    draft,
                    Underway.all(changes.stream().map(Change::payloads).toList()));
        } catch (OutcomeUnknownException unknown) {
            throw unknown;
        } catch (SpoolException notCommitted) {
            changes.forEach(Ledger::failIfUnwritten);
            if (changes.stream().noneMatch(change -> change.result().isDone())) {
                throw notCommitted;
            }
            return false;
        }
    }

    private static void failIfUnwritten(Change change) {
        try {
            change.payloads().await();
        } catch (SpoolException failure) {
            change.result().completeExceptionally(failure);
        }
    }

    /** Each change is checked apart, so that one which is refused does not fail those that share its entry. */
    private void requireWithinLevel(State state, List<Event> events) {
        Envelope envelope = context.envelope();
        for (Event event : events) {
            if (event instanceof Event.LevelRaised raised && raised.level() > envelope.newestLevel()) {
                throw new SpoolException("this symq knows no feature level above " + envelope.newestLevel());
            }
        }
        if (state.level() < envelope.newestLevel()) {
            envelope.requireWithin(
                    state.level(), new Entry(state.position(), "", "", state.time(), writer, events, null, false));
        }
    }

    /** A random pause breaks the step of committers that keep colliding. */
    private void backOff(int race) {
        int spreadMicros = 1 + Math.min(race, 20) * 1000;
        context.ticker()
                .pause(Duration.ofNanos(
                        1000L * Math.floorMod(context.store().uniqueId().hashCode(), spreadMicros)));
    }

    private <T> T locked(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }
}
