package symq.cli.status;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import symq.cli.Caller;
import symq.cli.command.Zones;

/** Instants as PBS prints them, in the caller's zone. */
record Dates(ZoneId zone) {
    private static final DateTimeFormatter CTIME = DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss uuuu", Locale.US);
    private static final DateTimeFormatter IN_COMMENT = DateTimeFormatter.ofPattern("EEE MMM dd 'at' HH:mm", Locale.US);

    /** A {@code TZ} that cannot be read means UTC, as it does to the C library. */
    static Dates of(Caller caller) {
        return new Dates(Zones.of(caller).orElseGet(() -> ZoneId.of("UTC")));
    }

    String ctime(Instant instant) {
        return CTIME.format(instant.atZone(zone));
    }

    String inComment(Instant instant) {
        return IN_COMMENT.format(instant.atZone(zone));
    }
}
