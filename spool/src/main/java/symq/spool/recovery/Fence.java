package symq.spool.recovery;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import symq.model.Position;
import symq.spool.disk.Failures;
import symq.spool.ledger.Link;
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
    private static final String PIN = ".replaced";

    /** Only a change of format prepares {@code startups}. */
    private static final List<Function<Layout, Path>> SWITCHED =
            List.of(Layout::entries, Layout::checkpoints, Layout::history, Layout::payloads, Layout::startups);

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
        store.makeDirectory(layout.head(), Layout.PUBLIC_DIRECTORY);
        return raise(store, layout, _ -> true);
    }

    /** As the other, but throws rather than take a token of another epoch, or do without one. */
    static Fence raiseIn(int epoch, Store store, Layout layout) {
        return raise(
                store,
                layout,
                token -> token.filter(found -> epochOf(found) == epoch).isPresent());
    }

    private static Fence raise(Store store, Layout layout, Predicate<Optional<Token>> mayTake) {
        var fence = new Fence(store, layout, store.uniqueId());
        List<String> earlier = store.names(layout.aside());
        for (int tries = 0; !fence.exists(fence.marker()); tries++) {
            Optional<String> holder = holder(store, layout);
            Optional<Token> token = holder.flatMap(Fence::tokenOf);
            if (tries == TRIES || switching(store, layout).isPresent() || !mayTake.test(token)) {
                throw new SpoolException("cannot take the token in %s; check that it is writable, and run symq repair"
                        .formatted(layout.head()));
            }
            fence.formerToken = token.map(Token::name).orElse("");
            if (holder.isPresent()) {
                var _ = store.tryRename(layout.head().resolve(holder.get()), fence.marker());
            } else {
                store.createDurably(fence.marker(), new byte[0], Layout.PUBLIC_FILE);
            }
        }
        store.force(layout.head());
        if (!fence.formerToken.isEmpty()) {
            // None of these can switch any more, and what they left may be what fills the disk.
            earlier.stream()
                    .filter(name -> name.matches("[0-9a-f]{16}"))
                    .forEach(other -> new Fence(store, layout, other).discardStaged());
        }
        return fence;
    }

    /** A recovery that is preparing its files, or was cut short while it did. */
    static Optional<Fence> preparing(Store store, Layout layout) {
        return store.names(layout.head()).stream()
                .filter(Token.RECOVERING.asMatchPredicate())
                .map(name -> new Fence(store, layout, name.split("\\.", -1)[1]))
                .findFirst();
    }

    /** A recovery that is switching, or was cut short while it did. */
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

    /** Where the new files are prepared. */
    Layout staged() {
        return new Layout(aside().resolve("new"));
    }

    /** Whether the token named this entry when it was taken. */
    boolean holdsToken(Link link) {
        return Token.parse(formerToken)
                .filter(token -> token.link().equals(link))
                .isPresent();
    }

    /** Makes the directories in which the new files are prepared, and any that the spool lacks. */
    Layout prepare() {
        layout.directories().stream()
                .filter(directory -> !exists(directory.path()))
                .forEach(directory -> store.makeDirectory(directory.path(), directory.mode()));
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

    /** Leaves the spool as it was found. Not for after {@link #beginSwitch} has renamed anything. */
    void abandon() {
        discardTree(aside());
        if (formerToken.isEmpty()) {
            store.discard(marker());
        }
        for (int tries = 0; tries < LOOKS && !formerToken.isEmpty(); tries++) {
            if (store.tryRename(marker(), layout.head().resolve(formerToken))) {
                return;
            }
        }
    }

    /** The point of no return. */
    void beginSwitch() {
        var old = new Layout(aside());
        try {
            // The format file is replaced and not moved, so that the spool is never without one.
            store.read(layout.format())
                    .ifPresent(bytes -> store.createDurably(old.format(), bytes, Layout.PUBLIC_FILE));
            if (!formerToken.isEmpty()) {
                store.createDurably(old.head().resolve(formerToken), new byte[0], Layout.PUBLIC_FILE);
            }
        } catch (SpoolException failure) {
            abandon();
            throw failure;
        }
        // Another process may finish the switch at once, so the name need not be there to see.
        if (!store.tryRename(marker(), switchMarker()) && !exists(switchMarker()) && !exists(old.entries())) {
            throw new SpoolException("another repair or restore of " + layout.root() + " has taken over from this one");
        }
    }

    /** Can be cut short at any point and done again, and several may do it at once, however slow some are. */
    void finishSwitch() {
        store.force(layout.head());
        Optional<Token> token = tokenIn(store, staged());
        if (token.isEmpty()) {
            if (exists(switchMarker())) {
                throw new SpoolException(
                        "%s holds no token; delete %s and run symq repair".formatted(staged().head(), switchMarker()));
            }
            return;
        }
        var old = new Layout(aside());
        SWITCHED.forEach(part -> exchange(part.apply(layout), part.apply(staged()), part.apply(old)));
        move(staged().format(), layout.format());
        store.names(layout.head()).stream()
                .filter(name -> isStray(name, token.get()))
                .forEach(name -> move(layout.head().resolve(name), old.head().resolve(name)));
        store.force(layout.root());
        move(switchMarker(), layout.head().resolve(token.get().name()));
        store.force(layout.head());
        discardStaged();
    }

    private void exchange(Path place, Path fresh, Path retired) {
        if (!exists(fresh) && (exists(retired) || place.equals(layout.startups()))) {
            return;
        }
        var _ = store.tryRename(place, retired);
        // A directory with a file in it cannot be replaced, so a slow process cannot retire the new one.
        try {
            store.disk().create(retired.resolve(PIN), new byte[0], Layout.PRIVATE_FILE, false);
        } catch (IOException failure) {
            if (store.allNames(retired).isEmpty()) {
                throw stuck(place, retired, failure);
            }
        }
        Stream.of(retired, aside()).forEach(store::force);
        move(fresh, place);
    }

    /** Not so the new token, nor any later name of it, which a slow process may see here. */
    private static boolean isStray(String name, Token fresh) {
        return !Token.SWITCHING.matcher(name).matches()
                && tokenOf(name)
                        .filter(token -> token.spoolId().equals(fresh.spoolId()) && epochOf(token) >= epochOf(fresh))
                        .isEmpty();
    }

    /** Only ever done once, as the source goes with it. */
    private void move(Path from, Path to) {
        try {
            store.disk().rename(from, to);
        } catch (IOException failure) {
            if (exists(from)) {
                throw stuck(from, to, failure);
            }
        }
    }

    private static SpoolException stuck(Path from, Path to, IOException failure) {
        return new SpoolException(
                "cannot move %s to %s: %s; when that is put right, symq repair --yes goes on from here"
                        .formatted(from, to, Failures.reason(failure)),
                failure);
    }

    /** The directories round it go too, unless they hold something that was replaced. */
    private void discardStaged() {
        discardTree(staged().root());
        if (!exists(new Layout(aside()).entries())) {
            Path head = new Layout(aside()).head();
            store.names(head).forEach(name -> store.discard(head.resolve(name)));
            Stream.of(head, new Layout(aside()).format(), aside()).forEach(store::discard);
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

    private boolean exists(Path path) {
        return store.names(requireNonNull(path.getParent())).contains(String.valueOf(path.getFileName()));
    }

    private Path marker() {
        return layout.head().resolve("recovering." + id + (formerToken.isEmpty() ? "" : "." + formerToken));
    }

    private Path switchMarker() {
        return layout.head().resolve("switching." + id);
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

    private static int epochOf(Token token) {
        return token.link().position().epoch();
    }
}
