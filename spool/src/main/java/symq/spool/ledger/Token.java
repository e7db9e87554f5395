package symq.spool.ledger;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import symq.model.Position;
import symq.spool.store.Layout;
import symq.spool.store.SpoolException;
import symq.spool.store.SpoolGoneException;
import symq.spool.store.Store;
import symq.spool.store.Ticker;

/**
 * The one empty file in {@code head/}, named {@code SPOOL.EPOCH.NUMBER.ID} for the last entry.
 *
 * @param next the id of the entry that it {@linkplain Proposals proposes} to follow that one, which ends its name
 */
public record Token(String spoolId, Link link, @Nullable String next) {
    /** What a recovery names it while it prepares new files. The group is its former name. */
    public static final Pattern RECOVERING = Pattern.compile("recovering\\.[0-9a-f]{16}\\.?(.*)");

    /** What a recovery names it while it puts them in place. The group is that recovery's id. */
    public static final Pattern SWITCHING = Pattern.compile("switching\\.([0-9a-f]{16})");

    private static final Pattern NAME =
            Pattern.compile("([0-9a-f]{16})\\.(\\d{1,9})\\.(\\d{1,18})\\.([0-9a-f]{16})(?:\\.([0-9a-f]{16}))?");
    private static final int LOOKS = 20;

    public Token(String spoolId, Link link) {
        this(spoolId, link, null);
    }

    public Optional<Link> proposal() {
        return Optional.ofNullable(next).map(id -> new Link(link.position().next(), id));
    }

    public String name() {
        return spoolId + "." + link.position().epoch() + "." + link.number() + "." + link.id()
                + (next == null ? "" : "." + next);
    }

    /** A listing taken during a rename may show two tokens or none, so this takes the later and looks again. */
    public static Token find(Store store, Layout layout, Ticker ticker, @Nullable Token likely) {
        for (int look = 0; look < LOOKS; look++) {
            List<String> names = store.names(layout.head());
            if (likely != null && names.equals(List.of(likely.name()))) {
                return likely;
            }
            Optional<Token> newest = names.stream()
                    .flatMap(name -> parse(name).stream())
                    .max(Comparator.comparing(token -> token.link().position()));
            if (newest.isPresent()) {
                return newest.get();
            }
            if (names.stream().anyMatch(Token::isMarker)) {
                throw new SpoolException(
                        layout.root()
                                + " is being upgraded, repaired or restored; try again. If that was cut short, run symq repair");
            }
            ticker.pause(Duration.ofMillis(look));
        }
        throw new SpoolGoneException(
                layout.head() + " holds no token; check that the spool is mounted, and then run symq repair");
    }

    public static Optional<Token> parse(String name) {
        Matcher token = NAME.matcher(name);
        if (!token.matches()) {
            return Optional.empty();
        }
        var position = new Position(Integer.parseInt(token.group(2)), Long.parseLong(token.group(3)));
        return Optional.of(new Token(token.group(1), new Link(position, token.group(4)), token.group(5)));
    }

    private static boolean isMarker(String name) {
        return RECOVERING.matcher(name).matches() || SWITCHING.matcher(name).matches();
    }
}
