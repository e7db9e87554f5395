package symq.cli.slurm.view;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.status.layout.Dates;
import symq.model.text.Names;

/** Instants as Slurm prints them, by the caller's {@code TZ} and {@code SLURM_TIME_FORMAT}. */
public final class TimeFormat {
    private static final String VARIABLE = "SLURM_TIME_FORMAT";
    private static final String STANDARD = "%FT%T";
    private static final int LONGEST_PATTERN = 31;

    private final ZoneId zone;
    private final Instant now;

    /** Null where it depends on how far off the time is. */
    private final @Nullable String pattern;

    private TimeFormat(ZoneId zone, Instant now, @Nullable String pattern) {
        this.zone = zone;
        this.now = now;
        this.pattern = pattern;
    }

    /** Complains of a format that it cannot use, and takes the standard one. */
    public static TimeFormat of(Caller caller, Instant now) {
        ZoneId zone = Dates.of(caller).zone();
        String asked = caller.variable(VARIABLE).orElse("standard");
        if (asked.equals("relative")) {
            return new TimeFormat(zone, now, null);
        }
        boolean usable = asked.contains("%") && asked.length() <= LONGEST_PATTERN;
        if (!usable && !asked.equals("standard")) {
            caller.complain("error: invalid %s = '%s'".formatted(VARIABLE, Names.brief(asked)));
        }
        return new TimeFormat(zone, now, usable ? asked : STANDARD);
    }

    /** {@code 2026-03-03T09:05:00} unless the caller wants otherwise; null is {@code Unknown}. */
    public String text(@Nullable Instant instant) {
        return text(instant, "Unknown");
    }

    /** @param absent stands for null */
    public String text(@Nullable Instant instant, String absent) {
        if (instant == null) {
            return absent;
        }
        ZonedDateTime time = instant.atZone(zone);
        return Strftime.format(pattern == null ? relativePattern(time) : pattern, time);
    }

    /** The line above a long or repeated listing: {@code Tue Mar 03 09:05:00 2026}. */
    public String heading() {
        return Strftime.format("%a %b %d %T %Y", now.atZone(zone));
    }

    private String relativePattern(ZonedDateTime time) {
        ZonedDateTime today = now.atZone(zone);
        long days = ChronoUnit.DAYS.between(today.toLocalDate(), time.toLocalDate());
        if (time.getYear() != today.getYear()) {
            return "%-d %b %Y";
        }
        if (days < -1 || days > 6) {
            return "%-d %b %H:%M";
        }
        return switch ((int) days) {
            case -1 -> "Ystday %H:%M";
            case 0 -> "%T";
            case 1 -> "Tomorr %H:%M";
            default -> "%a %H:%M";
        };
    }
}
