package symq.spool.ledger;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.event.Event;
import symq.model.site.Site;
import symq.model.state.State;
import symq.spool.disk.Disk;
import symq.spool.json.Format;
import symq.spool.store.Context;
import symq.spool.store.Envelope;
import symq.spool.store.FormatFile;
import symq.spool.store.Layout;
import symq.spool.store.SpoolException;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Store;
import symq.spool.store.Ticker;

/** Makes a spool. Of several that try at once, one succeeds, and a spool that exists is never touched. */
public record Founding(Event.Founded founded, Site site, int segmentEntries) {
    /** Bounds both the files in {@code entries/} and what a reader replays after a checkpoint. */
    public static final int SEGMENT_ENTRIES = 1000;

    public Founding(Event.Founded founded, Site site) {
        this(founded, site, SEGMENT_ENTRIES);
    }

    /** Whether this call made it. The root's parent must exist. */
    public boolean create(SpoolPlace place) {
        return create(place, Format.CURRENT);
    }

    /** It starts at the format's newest feature level. */
    public boolean create(SpoolPlace place, Format format) {
        var layout = new Layout(place.root());
        var store = new Store(place.disk(), place.random());
        if (hasBegun(store, layout)) {
            return false;
        }
        requireNothingElse(store, layout);
        store.makeDirectory(layout.root(), founded.shared() ? Layout.PUBLIC_DIRECTORY : Layout.PRIVATE_DIRECTORY);
        forceWayTo(layout.root(), place.disk());
        layout.directories().forEach(directory -> store.makeDirectory(directory.path(), directory.mode()));
        FormatFile.current(segmentEntries).write(store, layout);

        String spoolId = store.uniqueId();
        var chain = new Chain(
                new Context(spoolId, 1, layout, store, new Envelope(spoolId, format), place.ticker(), segmentEntries));
        var events = new ArrayList<Event>(List.of(founded));
        if (format.newestLevel() > State.EMPTY.level()) {
            events.add(
                    new Event.LevelRaised(format.newestLevel(), founded.owner().name()));
        }
        events.add(Event.SiteApplied.fromFile(site, founded.owner().name()));
        var first = new Entry(
                Link.ORIGIN.position().next(),
                store.uniqueId(),
                Link.ORIGIN.id(),
                place.ticker().now(),
                place.host(),
                List.copyOf(events),
                null,
                false);
        chain.write(first);
        boolean won = placeToken(store, layout, new Token(spoolId, first.link()), place.ticker());
        if (!won) {
            chain.discardLoser(first.link());
        }
        return won;
    }

    /** Also true of a spool that has lost its token, where a new one would hide its jobs. */
    public static boolean hasBegun(Store store, Layout layout) {
        return store.names(layout.root()).contains("head")
                || !store.names(layout.history()).isEmpty()
                || store.names(layout.entries()).stream().anyMatch(name -> Context.leadingNumber(name) > 1);
    }

    /** Creating the token as a file would let a slow founder add a second. A directory with one in it cannot. */
    private static boolean placeToken(Store store, Layout layout, Token token, Ticker ticker) {
        Path prepared = layout.root().resolve(".head." + token.spoolId());
        store.makeDirectory(prepared, Layout.PUBLIC_DIRECTORY);
        store.createDurably(prepared.resolve(token.name()), new byte[0], Layout.PUBLIC_FILE);
        var _ = store.tryRename(prepared, layout.head());
        boolean won = Token.find(store, layout, ticker, null).spoolId().equals(token.spoolId());
        store.force(layout.root());
        if (!won) {
            store.discard(prepared.resolve(token.name()));
            store.discard(prepared);
        }
        return won;
    }

    /** The directories above the spool may be as new as it is. */
    private static void forceWayTo(Path root, Disk disk) {
        for (Path above = root.getParent(); above != null; above = above.getParent()) {
            try {
                disk.force(above);
            } catch (IOException notOurs) {
                // One that cannot be opened was not made just now.
            }
        }
    }

    public static void requireNothingElse(Store store, Layout layout) {
        Set<Path> ours = Stream.concat(
                        layout.directories().stream().map(Layout.Directory::path),
                        Stream.of(
                                layout.format(),
                                layout.head(),
                                layout.steps(),
                                layout.root().resolve("lost+found")))
                .collect(Collectors.toSet());
        for (String name : store.allNames(layout.root())) {
            boolean temporary = name.matches("\\.(head\\.)?[0-9a-f]{16}|\\.nfs.*");
            if (!temporary && !ours.contains(layout.root().resolve(name))) {
                throw new SpoolException("%s holds other files, such as %s; name a new or empty directory in SYMQ_SPOOL"
                        .formatted(layout.root(), name));
            }
        }
    }
}
