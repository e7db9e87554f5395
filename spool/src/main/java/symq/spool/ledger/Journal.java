package symq.spool.ledger;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import symq.model.JobId;
import symq.model.Position;
import symq.model.event.Event;
import symq.model.event.Happening;
import symq.spool.disk.Underway;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;
import symq.spool.store.SpoolException;

/** Reads the ledger's entries in order from any point, without replaying them, for those who derive their own records. */
public final class Journal {
    private static final int LOOKS = 8;

    /** One entry. */
    public record Item(Link link, Instant time, List<Event> events) {}

    private final Context context;
    private final Chain chain;
    private final History history;

    public Journal(Context context) {
        this.context = context;
        chain = new Chain(context);
        history = new History(context);
    }

    public Link head() {
        return chain.head();
    }

    /**
     * Hands over the durable entries after {@code from}, some at a time, at least as far as {@code head}. If the
     * oldest have been removed, a reader that starts from nothing gets a {@link BaseEvents} in their place.
     *
     * @return false if the ledger does not pass through {@code from}, as after a restore, or no longer keeps it
     */
    public boolean follow(Link from, Link head, Consumer<List<Item>> reader) {
        if (from.number() >= head.number()) {
            // A listing of the head may be stale.
            return from.equals(head)
                    || (from.number() > head.number() && find(from).isPresent());
        }
        chain.forceHead();
        if (from.number() < history.baseNumber()) {
            if (from.number() > 0) {
                return false;
            }
            Checkpoints.Checkpoint base = history.base().orElseThrow();
            reader.accept(BaseEvents.of(base));
            return follow(base.link(), head, reader);
        }
        CompletableFuture<List<Entry>> coming = CompletableFuture.completedFuture(after(from, head));
        for (Link at = from; at.number() < head.number(); ) {
            List<Entry> entries = Underway.resultOf(coming);
            if (!entries.getFirst().parent().equals(at.id())) {
                return false;
            }
            Link last = entries.getLast().link();
            if (last.number() < head.number()) {
                // Parsing takes about as long as what a reader does with the result.
                coming = CompletableFuture.supplyAsync(() -> after(last, head));
            }
            reader.accept(entries.stream()
                    .map(entry -> new Item(entry.link(), entry.time(), entry.events()))
                    .toList());
            at = last;
        }
        return true;
    }

    /** The entries after this number, at least up to {@code head}, for a reader that holds no link. */
    public List<Item> since(long number, Link head) {
        chain.forceHead();
        var items = new ArrayList<Item>();
        var at = new Link(new Position(head.position().epoch(), Math.max(history.baseNumber(), number)), "");
        while (at.number() < head.number()) {
            after(at, head).forEach(entry -> items.add(new Item(entry.link(), entry.time(), entry.events())));
            at = items.getLast().link();
        }
        return items;
    }

    /** What has happened to one job, in order. Only the segments from its submission to its end are read. */
    public List<Happening> about(JobId job) {
        Link head = chain.head();
        chain.forceHead();
        var story = new ArrayList<Happening>();
        long last = context.segmentOf(head.number());
        for (long segment = history.segmentOfSubmission(job.number(), last); segment <= last; segment++) {
            for (Entry entry : entriesNaming(Set.of(job.number()), segment, head)) {
                for (Event event : entry.events()) {
                    if (Happening.concerns(event, job)) {
                        story.add(new Happening(entry.time(), entry.writer(), event));
                        if (story.getLast().isLast()) {
                            return story;
                        }
                    }
                }
            }
        }
        return story;
    }

    /**
     * What has happened to the jobs with these numbers, and to their tasks, in order. Each segment is read once, and
     * only if one of them was live in it.
     */
    public List<Happening> aboutAll(Set<Long> numbers) {
        Link head = chain.head();
        chain.forceHead();
        var story = new ArrayList<Happening>();
        var open = new TreeSet<>(numbers);
        long last = context.segmentOf(head.number());
        for (long segment = 0; !open.isEmpty() && segment <= last; segment++) {
            segment = Math.max(segment, history.segmentOfSubmission(open.first(), last));
            for (Entry entry : entriesNaming(open, segment, head)) {
                for (Event event : entry.events()) {
                    JobId subject = Happening.subject(event);
                    if (subject != null && open.contains(subject.number())) {
                        story.add(new Happening(entry.time(), entry.writer(), event));
                        if (story.getLast().isLast() && !subject.isTask()) {
                            open.remove(subject.number());
                        }
                    }
                }
            }
        }
        return story;
    }

    private List<Entry> entriesNaming(Set<Long> jobs, long segment, Link head) {
        if (history.has(segment)) {
            return history.entriesNaming(segment, jobs);
        }
        var before = new Link(new Position(head.position().epoch(), segment * context.segmentEntries()), "");
        return after(before, head).stream()
                .filter(entry -> context.segmentOf(entry.link().number()) == segment)
                .toList();
    }

    /** An entry that has been read before. Empty if the ledger has since been set back to before it. For one
     * that has been removed, it gives the site and mode from which the history now begins. */
    public Optional<Item> find(Link link) {
        if (link.number() <= history.baseNumber()) {
            return history.base().map(BaseEvents::settings);
        }
        return chain.read(link)
                .or(() -> history.entry(link))
                .map(stored ->
                        new Item(link, stored.entry().time(), stored.entry().events()));
    }

    /** The rest of a packed segment, or else the loose entries. Never empty. */
    private List<Entry> after(Link known, Link head) {
        long segment = context.segmentOf(known.number() + 1);
        Link at = head;
        for (int look = 0; look < LOOKS; look++) {
            if (history.has(segment)) {
                return history.entries(segment).stream()
                        .map(Chain.Stored::entry)
                        .filter(entry -> entry.link().number() > known.number())
                        .toList();
            }
            var loose = new ArrayDeque<Entry>();
            at = head;
            while (at.number() > known.number()) {
                Optional<Chain.Stored> stored = chain.read(at);
                if (stored.isEmpty()) {
                    break;
                }
                loose.addFirst(stored.get().entry());
                at = stored.get().entry().parentLink();
            }
            if (at.number() == known.number()) {
                return List.copyOf(loose);
            }
            // It has most likely just been packed.
            context.ticker().pause(Duration.ofMillis(10L * look));
        }
        throw new SpoolException("entry %d is in neither %s nor %s%s"
                .formatted(
                        at.number(),
                        context.layout().entries(),
                        history.directory(segment),
                        DamagedFileException.REMEDY));
    }
}
