package symq.spool.recovery;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import symq.model.Position;
import symq.spool.disk.Failures;
import symq.spool.ledger.Token;
import symq.spool.store.Layout;
import symq.spool.store.SpoolException;
import symq.spool.store.Store;

/**
 * Keeps everyone from committing while a recovery prepares new files, and then puts those in place.
 *
 * <p>The token is renamed to {@code recovering.ID.TOKEN}, which no committer's rename can match. When the new files are
 * complete it becomes {@code switching.ID}, after which anyone can finish the switch, and at last the new token.
 */
final class Fence {
    private static final int TRIES = 1000;
    private static final int LOOKS = 20;

    private final Store store;
    private final Layout layout;
    private final String id;
    private String formerToken = "";

    private Fence(Store store, Layout layout, String id) {
        this.store = store;
        this.layout = layout;
        this.id = id;
    }

    /** The token, or what it was before a fence took it. */
    static Optional<Token> tokenIn(Store store, Layout layout) {
        return holder(store, layout).flatMap(Fence::tokenOf);
    }

    /** Takes over from an earlier recovery that has not begun to switch, which then fails. */
    static Fence raise(Store store, Layout layout) {
        var fence = new Fence(store, layout, store.uniqueId());
        store.makeDirectory(layout.head(), Layout.PUBLIC_DIRECTORY);
        for (int tries = 0; !fence.holds(); tries++) {
            if (tries == TRIES || switching(store, layout).isPresent()) {
                throw new SpoolException("cannot take the token in %s; check that it is writable, and run symq repair"
                        .formatted(layout.head()));
            }
            Optional<String> holder = holder(store, layout);
            fence.formerToken = holder.flatMap(Fence::tokenOf).map(Token::name).orElse("");
            if (holder.isPresent()) {
                var _ = store.tryRename(layout.head().resolve(holder.get()), fence.marker());
            } else {
                store.createDurably(fence.marker(), new byte[0], Layout.PUBLIC_FILE);
            }
        }
        store.force(layout.head());
        return fence;
    }

    /** A recovery that was cut short while it switched. */
    static Optional<Fence> switching(Store store, Layout layout) {
        return store.names(layout.head()).stream()
                .map(Token.SWITCHING::matcher)
                .filter(Matcher::matches)
                .map(name -> new Fence(store, layout, name.group(1)))
                .findFirst();
    }

    /** Where the files that are replaced go, laid out as a spool. */
    Path aside() {
        return layout.aside().resolve(id);
    }

    /** Makes the directories in which the new files are prepared. */
    Layout prepare() {
        store.makeDirectory(layout.aside(), Layout.PRIVATE_DIRECTORY);
        store.makeDirectory(aside(), Layout.PRIVATE_DIRECTORY);
        store.makeDirectory(new Layout(aside()).head(), Layout.PUBLIC_DIRECTORY);
        Layout staged = staged();
        store.makeDirectory(staged.root(), Layout.PRIVATE_DIRECTORY);
        Stream.of(staged.head(), staged.entries(), staged.checkpoints(), staged.history())
                .forEach(directory -> store.makeDirectory(directory, Layout.PUBLIC_DIRECTORY));
        store.makeDirectory(staged.payloads(), Layout.PRIVATE_DIRECTORY);
        Stream.of(staged.root(), aside(), layout.aside(), layout.root()).forEach(store::force);
        return staged;
    }

    /** Leaves the spool as it was found. */
    void abandon() {
        if (formerToken.isEmpty()) {
            store.discard(marker());
        } else {
            var _ = store.tryRename(marker(), layout.head().resolve(formerToken));
        }
        discardTree(aside());
    }

    /** The point of no return. */
    void beginSwitch() {
        Path head = new Layout(aside()).head();
        if (!formerToken.isEmpty()) {
            store.createDurably(head.resolve(formerToken), new byte[0], Layout.PUBLIC_FILE);
        }
        var _ = store.tryRename(marker(), switchMarker());
        if (!exists(switchMarker())) {
            throw new SpoolException("another repair or restore of " + layout.root() + " has taken over from this one");
        }
        store.force(layout.head());
    }

    /** Can be cut short and done again at any point. */
    void finishSwitch() {
        Layout staged = staged();
        var old = new Layout(aside());
        for (Function<Layout, Path> part : List.<Function<Layout, Path>>of(
                Layout::entries, Layout::checkpoints, Layout::history, Layout::payloads, Layout::format)) {
            if (exists(part.apply(staged))) {
                move(part.apply(layout), part.apply(old));
                move(part.apply(staged), part.apply(layout));
            }
        }
        store.names(layout.head()).stream()
                .filter(name -> !layout.head().resolve(name).equals(switchMarker()))
                .forEach(name -> move(layout.head().resolve(name), old.head().resolve(name)));
        Stream.of(aside(), staged.root(), layout.root()).forEach(store::force);

        Token token = tokenIn(store, staged)
                .orElseThrow(() -> new SpoolException(
                        "%s holds no token; delete %s and run symq repair".formatted(staged.head(), switchMarker())));
        move(switchMarker(), layout.head().resolve(token.name()));
        store.force(layout.head());
        discardTree(staged.root());
    }

    private void move(Path from, Path to) {
        try {
            store.disk().rename(from, to);
        } catch (IOException failure) {
            if (exists(from)) {
                throw new SpoolException(
                        "cannot move %s to %s: %s; when that is put right, symq repair --yes goes on from here"
                                .formatted(from, to, Failures.reason(failure)),
                        failure);
            }
        }
    }

    private void discardTree(Path path) {
        try {
            store.disk().list(path).forEach(name -> discardTree(path.resolve(name)));
        } catch (IOException notADirectory) {
            // It is a file, or will be left behind.
        }
        store.discard(path);
    }

    private boolean holds() {
        return exists(marker());
    }

    private boolean exists(Path path) {
        return store.names(requireNonNull(path.getParent())).contains(String.valueOf(path.getFileName()));
    }

    private Path marker() {
        return layout.head().resolve("recovering." + id + (formerToken.isEmpty() ? "" : "." + formerToken));
    }

    private Path switchMarker() {
        return layout.head().resolve("switching." + id);
    }

    private Layout staged() {
        return new Layout(aside().resolve("new"));
    }

    /** The name of the latest token or marker. A listing taken during a rename may show none. */
    private static Optional<String> holder(Store store, Layout layout) {
        return Stream.generate(() -> store.names(layout.head()).stream()
                        .filter(name -> Token.RECOVERING.matcher(name).matches()
                                || Token.parse(name).isPresent())
                        .max(Comparator.comparing(name -> tokenOf(name)
                                .map(token -> token.link().position())
                                .orElse(Position.NONE))))
                .limit(LOOKS)
                .flatMap(Optional::stream)
                .findFirst();
    }

    private static Optional<Token> tokenOf(String name) {
        Matcher marker = Token.RECOVERING.matcher(name);
        return Token.parse(marker.matches() ? marker.group(1) : name);
    }
}
