package symq.handler;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.model.AttemptId;
import symq.model.Limits;
import symq.model.User;
import symq.model.host.StepBook;
import symq.model.host.StepNote;
import symq.model.host.StepRequest;
import symq.model.orders.Orders;
import symq.model.orders.Orders.Order;
import symq.model.outcome.Ending;
import symq.model.outcome.Step;
import symq.model.resource.Slice;
import symq.spool.hosts.StepFiles;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Ticker;

/**
 * Keeps the {@link StepBook} of each attempt whose first host this is. A step holds only what its own job has, so giving up
 * a silent one can harm no other job. The handler's thread calls it.
 */
public final class StepDesk {
    private static final Logger LOG = LoggerFactory.getLogger(StepDesk.class);

    /** A running step gives a sign of life every ten seconds. */
    static final Duration LONGEST_SILENCE = Duration.ofMinutes(2);

    /** A longer gap between two turns is this handler's own stall. */
    private static final Duration LONGEST_TURN = Duration.ofSeconds(5);

    private static final Duration BETWEEN_USAGES = Duration.ofMillis(500);
    private static final int TICKET_CHARS = 16;

    private static final class Kept {
        StepBook book;
        StepBook written;
        Duration writtenAt = Duration.ZERO;
        /** By ticket. */
        final Map<String, Duration> silences = new HashMap<>();

        Kept(StepBook book) {
            this.book = book;
            written = book;
        }
    }

    private final StepFiles files;
    private final String host;
    private final Ticker ticker;
    private final Map<AttemptId, Kept> books = new HashMap<>();
    private Duration lastTurn;

    public StepDesk(StepFiles files, String host, Ticker ticker) {
        this.files = files;
        this.host = host;
        this.ticker = ticker;
        lastTurn = ticker.elapsed();
    }

    /** Whether a step runs, whose command may be on any host, and may outlast its job. */
    boolean expectsNotes() {
        return !books.isEmpty();
    }

    /** @param order the attempt's, whose owner sent the request */
    void open(Order order, StepRequest request) {
        if (!order.slices().getFirst().host().equals(host) || !isWithin(order, request.asked())) {
            LOG.info("dropped a step of {}: it is not within what the job has", order.attempt());
            return;
        }
        Kept kept = find(order.attempt())
                .filter(found -> found.book.started().equals(request.started()))
                .orElseGet(() -> new Kept(StepBook.empty(host, order.owner().uid(), request.started())));
        books.put(order.attempt(), kept);
        StepBook.Open asked = request.asked();
        kept.book =
                kept.book.opening(new StepBook.Open(asked.ticket(), asked.step().begun(ticker.now()), asked.held()));
    }

    void note(AttemptId attempt, User sender, StepNote note) {
        find(attempt)
                .filter(kept -> kept.book.host().equals(host) && kept.book.ownerUid() == sender.uid())
                .filter(kept -> kept.book.find(note.ticket()).isPresent())
                .ifPresent(kept -> {
                    books.put(attempt, kept);
                    kept.book = kept.book.noting(note, ticker.now());
                    kept.silences.remove(note.ticket());
                });
    }

    /** Gives up silent steps, and writes what has changed. If this fails, the next call writes it. */
    void settle(Orders orders) {
        Duration now = ticker.elapsed();
        Duration passed = Collections.min(List.of(now.minus(lastTurn), LONGEST_TURN));
        lastTurn = now;
        if (books.isEmpty()) {
            return;
        }
        Map<AttemptId, Order> listed =
                orders.orders().stream().collect(Collectors.toMap(Order::attempt, order -> order));
        books.forEach((attempt, kept) -> {
            Order order = listed.get(attempt);
            if (order == null || !order.suspended()) {
                countSilence(kept, passed, order != null);
            }
            write(attempt, kept, now);
        });
        books.values().removeIf(kept -> kept.book.running().isEmpty());
    }

    /** After its job's end, a step that says no more was killed with the job, which is how readers take it. */
    private void countSilence(Kept kept, Duration passed, boolean jobRuns) {
        for (StepBook.Open open : kept.book.running()) {
            if (kept.silences.merge(open.ticket(), passed, Duration::plus).compareTo(LONGEST_SILENCE) <= 0) {
                continue;
            }
            Ending ending = jobRuns ? new Ending.Aborted() : Step.KILLED_WITH_JOB;
            kept.book = kept.book.noting(
                    new StepNote(open.ticket(), ending, open.step().usage(), null, false), ticker.now());
            kept.silences.remove(open.ticket());
        }
    }

    private void write(AttemptId attempt, Kept kept, Duration now) {
        boolean usageOnly = kept.book.next() == kept.written.next()
                && kept.book.running().size() == kept.written.running().size();
        if (usageOnly && (now.minus(kept.writtenAt).compareTo(BETWEEN_USAGES) < 0 || kept.book.equals(kept.written))) {
            return;
        }
        kept.book = files.publish(attempt, kept.book);
        kept.written = kept.book;
        kept.writtenAt = now;
    }

    private Optional<Kept> find(AttemptId attempt) {
        try {
            return Optional.ofNullable(books.get(attempt))
                    .or(() -> files.book(attempt).map(Kept::new));
        } catch (DamagedFileException damage) {
            LOG.warn("the steps of {} begin anew: {}", attempt, damage.getMessage());
            return Optional.empty();
        }
    }

    /** Bounds what a hand-made request can put in a file of the spool's own. */
    private static boolean isWithin(Order order, StepBook.Open asked) {
        Step step = asked.step();
        Set<String> hosts = order.slices().stream().map(Slice::host).collect(Collectors.toCollection(HashSet::new));
        return asked.ticket().length() == TICKET_CHARS
                && step.name().length() <= Limits.LABEL_CHARS
                && !step.hosts().isEmpty()
                && step.hosts().size() <= hosts.size()
                && hosts.containsAll(step.hosts())
                && step.tasks() > 0
                && asked.held().stream().allMatch(share -> hosts.remove(share.host()) && isWithin(order, share));
    }

    private static boolean isWithin(Order order, StepBook.Share share) {
        Claim claim = Claim.of(order, share.host());
        return share.processors().size() <= claim.processors().size()
                && share.gpus().size() <= claim.gpus().size();
    }
}
