package symq.spool;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import symq.model.Position;

/** The one empty file in {@code head/}, named {@code SPOOL.EPOCH.NUMBER.ID} for the last entry. */
record Token(String spoolId, Link link) {
    private static final Pattern NAME = Pattern.compile("([0-9a-f]{16})\\.(\\d{1,9})\\.(\\d{1,18})\\.([0-9a-f]{16})");
    private static final int LOOKS = 20;

    String name() {
        return spoolId + "." + link.position().epoch() + "." + link.number() + "." + link.id();
    }

    /** A listing taken during a rename may show two tokens or none, so this takes the later and looks again. */
    static Token find(Store store, Layout layout, Ticker ticker, @Nullable Token likely) {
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
            if (names.stream().anyMatch(Fence::isMarker)) {
                throw new SpoolException(layout.root()
                        + " is being repaired or restored; try again. If that was cut short, run symq repair");
            }
            ticker.pause(Duration.ofMillis(look));
        }
        throw new SpoolGoneException(
                layout.head() + " holds no token; check that the spool is mounted, and then run symq repair");
    }

    static Optional<Token> parse(String name) {
        Matcher token = NAME.matcher(name);
        if (!token.matches()) {
            return Optional.empty();
        }
        var position = new Position(Integer.parseInt(token.group(2)), Long.parseLong(token.group(3)));
        return Optional.of(new Token(token.group(1), new Link(position, token.group(4))));
    }
}
