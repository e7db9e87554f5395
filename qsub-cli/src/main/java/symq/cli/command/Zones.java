package symq.cli.command;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import symq.cli.Caller;

/** The caller's time zone. */
public final class Zones {
    private static final Set<String> NAMED = ZoneId.getAvailableZoneIds();
    private static final Pattern FIXED = Pattern.compile("(?:[A-Za-z]{3,}|<[\\w+-]+>)([+-]?)(\\d\\d?)(?::(\\d\\d))?");
    private static final String DATABASE = "zoneinfo/";

    private Zones() {}

    /** By {@code TZ}, else the system's; empty if {@code TZ} is neither a zone's name nor a fixed offset. */
    public static Optional<ZoneId> of(Caller caller) {
        String tz = caller.variable("TZ").orElse("");
        String name = tz.startsWith(":") ? tz.substring(1) : tz;
        if (name.isEmpty() || name.equals("/etc/localtime")) {
            return Optional.of(ZoneId.systemDefault());
        }
        if (name.contains(DATABASE)) {
            name = name.substring(name.lastIndexOf(DATABASE) + DATABASE.length());
        }
        return NAMED.contains(name) ? Optional.of(ZoneId.of(name)) : fixedOffset(name);
    }

    /** POSIX counts hours west, so {@code JST-9} is nine hours ahead. */
    private static Optional<ZoneId> fixedOffset(String name) {
        Matcher fixed = FIXED.matcher(name);
        if (!fixed.matches()) {
            return Optional.empty();
        }
        int minutes = 60 * Integer.parseInt(fixed.group(2)) + Integer.parseInt(requireNonNullElse(fixed.group(3), "0"));
        try {
            return Optional.of(ZoneOffset.ofTotalSeconds(60 * (fixed.group(1).equals("-") ? minutes : -minutes)));
        } catch (DateTimeException outOfRange) {
            return Optional.empty();
        }
    }
}
