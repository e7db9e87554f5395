package symq.spool.recovery;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.model.Position;
import symq.model.event.Event;
import symq.spool.ledger.Chain;
import symq.spool.ledger.Checkpoints;
import symq.spool.ledger.Entry;
import symq.spool.ledger.Founding;
import symq.spool.ledger.History;
import symq.spool.ledger.Link;
import symq.spool.ledger.Proposals;
import symq.spool.ledger.Token;
import symq.spool.migration.Format1Spool;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Envelope;
import symq.spool.store.FormatFile;
import symq.spool.store.Layout;
import symq.spool.store.OlderFormatException;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Store;

/** What can still be read of a spool's chain, whatever is damaged or missing. It only reads. */
final class ReadableChain {
    private static final Pattern SPOOL_ID = Pattern.compile("^\\{\"spool\":\"([0-9a-f]{16})\"");

    private final Context context;
    private final History history;
    private final NavigableMap<Long, Chain.Stored> loose = new TreeMap<>();
    private final boolean older;
    private final int epoch;
    private final long last;

    private ReadableChain(Context context, boolean older) {
        this.context = context;
        this.older = older;
        history = new History(context);

        // In this order, so that on a live spool nothing speaks of an entry that is written after the listing.
        var hosts = new HostEvidence(context);
        List<Link> heads = new ArrayList<>(hosts.heads());
        List<Position> spokenOf = new ArrayList<>(hosts.positions());
        Optional<Token> token = Fence.tokenIn(context.store(), context.layout())
                .map(found -> new Token(found.spoolId(), new Proposals(context, new Chain(context)).lastUnder(found)));
        var sound = new ArrayList<Chain.Stored>();
        long highestUnsound = readLoose(sound);

        sound.sort(Comparator.comparing((Chain.Stored stored) -> stored.entry().position())
                .reversed());
        // Even an entry that lost its race names a parent that won.
        sound.forEach(stored -> heads.add(stored.entry().parentLink()));
        checkpoints().forEach(checkpoint -> heads.add(checkpoint.link()));
        Optional<Link> head = token.map(found -> meantBy(
                found, Stream.concat(sound.stream().map(stored -> stored.entry().link()), heads.stream())));
        head.ifPresent(heads::addFirst);
        heads.forEach(link -> spokenOf.add(link.position()));
        Position committed = spokenOf.stream().max(Comparator.naturalOrder()).orElse(Link.ORIGIN.position());

        // A process may have opened the spool in the epoch that a damaged token names.
        int named = token.map(found -> found.link().position().epoch()).orElse(0);
        if (head.isPresent() && head.get().position().equals(committed)) {
            epoch = Math.max(named, committed.epoch());
            last = committed.number();
        } else {
            Position written =
                    sound.isEmpty() ? committed : sound.getFirst().entry().position();
            Position highest = written.isAfter(committed) ? written : committed;
            epoch = Math.max(named, highest.epoch());
            last = Math.max(highest.number(), highestUnsound);
        }
        choose(sound, heads);
    }

    /** Empty if there is no trace of a spool. Throws if it has a newer format. */
    static Optional<ReadableChain> at(SpoolPlace place) {
        var layout = new Layout(place.root());
        var plain = new Store(place.disk(), place.random());
        boolean older = Format1Spool.isAt(plain, layout);
        Store store = older ? Format1Spool.store(place) : plain;
        int stated = Founding.SEGMENT_ENTRIES;
        try {
            stated = FormatFile.read(store, layout)
                    .map(FormatFile::segmentEntries)
                    .orElse(stated);
        } catch (OlderFormatException format1) {
            stated = format1.segmentEntries();
        } catch (DamagedFileException writtenAnew) {
            // The history tells the size of its own segments.
        }
        Optional<String> id = likeliestId(store, layout);
        if (id.isEmpty()) {
            return Optional.empty();
        }
        var context =
                new Context(id.get(), Integer.MAX_VALUE, layout, store, new Envelope(id.get()), place.ticker(), stated);
        Context reader = older ? Format1Spool.reader(context) : context;
        return Optional.of(new ReadableChain(reader.withSegmentsOf(segmentEntries(reader)), older));
    }

    Context context() {
        return context;
    }

    /** Whether it has format 1. */
    boolean isOlder() {
        return older;
    }

    /** For writing the same spool, in today's format, in another place. */
    Context target(Layout layout, Store store) {
        return new Context(
                context.spoolId(),
                context.epoch(),
                layout,
                store,
                new Envelope(context.spoolId()),
                context.ticker(),
                context.segmentEntries());
    }

    /** An entry with the bytes that today's format has for it. Call this in the order of the chain. */
    Chain.Stored rewritten(Chain.Stored stored) {
        if (!older) {
            return stored;
        }
        Entry entry = stored.entry();
        // What an alteration means follows from earlier entries, and the loose ones were read in no order.
        if (entry.events().stream().anyMatch(Event.Altered.class::isInstance)) {
            entry = context.envelope()
                    .open(stored.bytes(), Entry.class, context.layout().entries());
        }
        return new Chain.Stored(entry, context.envelope().seal(entry));
    }

    /** The latest that any file speaks of. */
    int epoch() {
        return epoch;
    }

    /** The number of the last entry that was, or may have been, committed. */
    long last() {
        return last;
    }

    /** Where a replay must begin so as to miss nothing that a checkpoint knows. Empty for the first entry. */
    Optional<Checkpoints.Checkpoint> start() {
        List<Checkpoints.Checkpoint> checkpoints = checkpoints();
        if (checkpoints.isEmpty()) {
            return Optional.empty();
        }
        long newest = checkpoints.getLast().link().number();
        var readable = new ArrayList<History.Range>(List.of(new History.Range(0, 0)));
        forEachAfter(0, stored -> {
            long number = stored.entry().link().number();
            if (number <= newest) {
                boolean follows = readable.getLast().last() == number - 1;
                readable.add(new History.Range(follows ? readable.removeLast().first() : number, number));
            }
        });
        long lastGap =
                readable.getLast().last() < newest ? newest : readable.getLast().first() - 1;
        return checkpoints.stream()
                .filter(checkpoint -> lastGap > 0 && checkpoint.link().number() >= lastGap)
                .findFirst();
    }

    /** The sound entries of the chain, in order. Numbers may be missing. */
    void forEachAfter(long number, Consumer<Chain.Stored> reader) {
        long done = number;
        for (long segment : history.segments()) {
            long end = (segment + 1) * context.segmentEntries();
            List<Chain.Stored> packed = end > done ? packed(history, segment) : List.of();
            if (!packed.isEmpty()) {
                loose.subMap(done, false, Math.max(done, end - packed.size()), true)
                        .values()
                        .forEach(reader);
                packed.forEach(reader);
                done = end;
            }
        }
        loose.tailMap(done, false).values().forEach(reader);
    }

    /** The sound ones, oldest first, with the history's base among them. */
    private List<Checkpoints.Checkpoint> checkpoints() {
        var checkpoints = new Checkpoints(context);
        var reads = new ArrayList<Supplier<Optional<Checkpoints.Checkpoint>>>(List.of(history::base));
        checkpoints.numbers().forEach(number -> reads.add(() -> checkpoints.read(number)));
        return reads.stream()
                .flatMap(read -> unlessDamaged(read).flatMap(found -> found).stream())
                .sorted(Comparator.comparingLong(checkpoint -> checkpoint.link().number()))
                .toList();
    }

    /** A token has no checksum. Ids are random, so a link that is just one character off is the one that it named. */
    private static Link meantBy(Token token, Stream<Link> known) {
        String name = token.name();
        return known.filter(link -> {
                    String other = new Token(token.spoolId(), link).name();
                    return other.length() == name.length()
                            && IntStream.range(0, name.length())
                                            .filter(at -> other.charAt(at) != name.charAt(at))
                                            .count()
                                    <= 1;
                })
                .findFirst()
                .orElse(token.link());
    }

    /** Returns the highest number among the files that are damaged. */
    private long readLoose(List<Chain.Stored> sound) {
        long highestUnsound = 0;
        for (String name : context.store().names(context.layout().entries())) {
            Path file = context.layout().entries().resolve(name);
            try {
                context.store()
                        .read(file)
                        .ifPresent(bytes ->
                                sound.add(new Chain.Stored(context.envelope().open(bytes, Entry.class, file), bytes)));
            } catch (DamagedFileException damage) {
                highestUnsound = Math.max(highestUnsound, Context.leadingNumber(name));
            }
        }
        return highestUnsound;
    }

    /** Of the entries with one number, takes the one that something names, or else the only one. */
    private void choose(List<Chain.Stored> sound, List<Link> heads) {
        var winners = new HashMap<Long, Link>();
        heads.forEach(head -> winners.merge(
                head.number(), head, (first, other) -> other.position().isAfter(first.position()) ? other : first));
        Map<Position, Long> rivals = sound.stream()
                .collect(Collectors.groupingBy(stored -> stored.entry().position(), Collectors.counting()));
        for (Chain.Stored stored : sound) {
            Link link = stored.entry().link();
            Link winner = winners.get(link.number());
            // A heartbeat may be left from an earlier epoch.
            boolean named = winner != null && !link.position().isAfter(winner.position());
            if (link.number() <= last
                    && (named ? link.equals(winner) : rivals.getOrDefault(link.position(), 0L) == 1)) {
                loose.putIfAbsent(link.number(), stored);
            }
        }
    }

    /** Empty if the file is damaged or missing. A disk that does not answer is no reason to give anything up. */
    static <T> Optional<T> unlessDamaged(Supplier<T> read) {
        try {
            return Optional.of(read.get());
        } catch (DamagedFileException damage) {
            return Optional.empty();
        }
    }

    private static List<Chain.Stored> packed(History history, long segment) {
        return unlessDamaged(() -> history.entries(segment)).orElse(List.of());
    }

    private static int segmentEntries(Context stated) {
        var history = new History(stated);
        return history.segments().reversed().stream()
                .map(segment -> packed(history, segment).size())
                .filter(size -> size > 0)
                .findFirst()
                .orElse(stated.segmentEntries());
    }

    /** The token's if any file bears it out, else the commonest. No checksum covers it, so one word is not enough. */
    private static Optional<String> likeliestId(Store store, Layout layout) {
        var directories = new ArrayList<>(List.of(layout.entries(), layout.reports(), layout.managers()));
        store.names(layout.history()).stream()
                .filter(name -> name.matches("\\d+k"))
                .forEach(name -> directories.add(layout.history().resolve(name)));
        var votes = new TreeMap<String, Integer>();
        for (Path directory : directories) {
            store.names(directory).stream()
                    .filter(name -> !name.endsWith(".gz"))
                    .limit(20)
                    .flatMap(name -> store.read(directory.resolve(name)).stream())
                    .map(bytes -> SPOOL_ID.matcher(new String(bytes, StandardCharsets.ISO_8859_1)))
                    .filter(Matcher::find)
                    .forEach(id -> votes.merge(id.group(1), 1, Integer::sum));
        }
        return Fence.tokenIn(store, layout)
                .map(Token::spoolId)
                .filter(id -> votes.isEmpty() || votes.containsKey(id))
                .or(() -> votes.entrySet().stream()
                        .max(Map.Entry.comparingByValue())
                        .map(Map.Entry::getKey));
    }
}
