package symq.app.resident;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How long a resident stays without a command. On a crowded host that is short, which bounds what idle residents take. */
final class Patience {
    /** A host with more residents than this, daemons included, is crowded. */
    static final int CROWD = 8;

    private static final Duration USUAL = Duration.ofMinutes(10);
    private static final Duration IN_A_CROWD = Duration.ofSeconds(20);

    /** A listening socket under the name that {@link SocketName} binds. */
    private static final Pattern LISTENER = Pattern.compile(" 00010000 .*/symq-\\d+/\\.\\d+$");

    private final Duration longest;
    private final LongSupplier census;
    private long lastCounted;

    /** @param census how many residents the host has, this one included */
    Patience(Duration longest, LongSupplier census) {
        this.longest = longest;
        this.census = census;
    }

    /** @param seconds what the user has set, which holds in a crowd too */
    static Patience of(@Nullable String seconds) {
        if (seconds == null || !seconds.matches("[0-9]{1,9}")) {
            return new Patience(USUAL, () -> listenersIn(Path.of("/proc/net/unix")));
        }
        // With no time at all it would leave before the client that started it arrives.
        return new Patience(Duration.ofSeconds(Math.max(1, Long.parseLong(seconds))), () -> 1);
    }

    /** It counts the others only once in each {@link #IN_A_CROWD}. */
    boolean isOver(Duration idle) {
        long periods = idle.dividedBy(IN_A_CROWD);
        boolean counts = periods > lastCounted;
        lastCounted = periods;
        return idle.compareTo(longest) >= 0 || (counts && census.getAsLong() > CROWD);
    }

    static long listenersIn(Path table) {
        try (Stream<String> sockets = Files.lines(table, ISO_8859_1)) {
            return sockets.filter(LISTENER.asPredicate()).count();
        } catch (IOException hidden) {
            return 1;
        }
    }
}
