package symq.cli.status.layout;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import symq.cli.Caller;
import symq.cli.command.Zones;

/** Instants as PBS prints them, in the caller's zone. */
public record Dates(ZoneId zone) {
    private static final int SOON_WIDTH = 5;

    private static final DateTimeFormatter CTIME = DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss uuuu", Locale.US);
    private static final DateTimeFormatter IN_COMMENT = DateTimeFormatter.ofPattern("EEE MMM dd 'at' HH:mm", Locale.US);

    /** A {@code TZ} that cannot be read means UTC, as it does to the C library. */
    public static Dates of(Caller caller) {
        return new Dates(Zones.of(caller).orElseGet(() -> ZoneId.of("UTC")));
    }

    public String ctime(Instant instant) {
        return CTIME.format(instant.atZone(zone));
    }

    /** A coming time in at most {@link #SOON_WIDTH} characters: {@code 14:05}, {@code Tu 14}, {@code Mar} or a year. */
    public String soon(Instant instant, Instant now) {
        long days = ChronoUnit.DAYS.between(
                now.atZone(zone).toLocalDate(), instant.atZone(zone).toLocalDate());
        String pattern = days < 1 ? "HH:mm" : days < 7 ? "EEE HH" : days < 335 ? "MMM" : "uuuu";
        String text = DateTimeFormatter.ofPattern(pattern, Locale.US).format(instant.atZone(zone));
        return text.length() > SOON_WIDTH ? text.substring(0, 2) + text.substring(3) : text;
    }

    public String inComment(Instant instant) {
        return IN_COMMENT.format(instant.atZone(zone));
    }
}
