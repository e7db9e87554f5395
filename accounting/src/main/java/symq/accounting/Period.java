package symq.accounting;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import symq.model.text.Times;

/** From {@code since}, up to but without {@code until}. Exact to a millisecond. */
public record Period(Instant since, Instant until) {
    public static final Period ALL = new Period(Instant.EPOCH, Instant.parse("9999-12-31T00:00:00Z"));

    private static final int LONGEST_TEXT = 64;

    /**
     * Reads the values of {@code --since}, {@code --until} and {@code --month}; null for one that was not given.
     *
     * @throws IllegalArgumentException with a message that is fit for users
     */
    public static Period parse(
            @Nullable String since, @Nullable String until, @Nullable String month, ZoneId zone, Instant now) {
        if (month != null) {
            if (since != null || until != null) {
                throw new IllegalArgumentException("--month cannot go with --since or --until; give one or the other");
            }
            YearMonth chosen = month(month, YearMonth.from(now.atZone(zone)));
            return new Period(start(chosen, zone), start(chosen.plusMonths(1), zone));
        }
        var period = new Period(
                since == null ? ALL.since : time("--since", since, zone, now),
                until == null ? ALL.until : time("--until", until, zone, now));
        if (!period.since.isBefore(period.until)) {
            throw new IllegalArgumentException(
                    "the period is empty: it ends just before --until, which must be later than --since");
        }
        return period;
    }

    private static YearMonth month(String text, YearMonth current) {
        String word = text.strip().toLowerCase(Locale.ROOT);
        return switch (word) {
            case "this" -> current;
            case "last" -> current.minusMonths(1);
            case String _ when word.matches("(19[7-9]\\d|[2-9]\\d{3})-(0[1-9]|1[0-2])") -> YearMonth.parse(word);
            default -> throw unreadable("--month", text, "2027-01, this or last");
        };
    }

    private static Instant time(String option, String text, ZoneId zone, Instant now) {
        try {
            Instant time = time(text.strip().toLowerCase(Locale.ROOT), zone, now);
            return time.isBefore(ALL.since) ? ALL.since : time.isAfter(ALL.until) ? ALL.until : time;
        } catch (DateTimeException nonsense) {
            throw unreadable(
                    option, text, "2027-01, 2027-01-15, 2027-01-15T08:30, today, yesterday, now, or an age such as 7d");
        }
    }

    private static Instant time(String word, ZoneId zone, Instant now) {
        LocalDate today = LocalDate.ofInstant(now, zone);
        return switch (word) {
            case "now" -> now;
            case "today" -> today.atStartOfDay(zone).toInstant();
            case "yesterday" -> today.minusDays(1).atStartOfDay(zone).toInstant();
            case String _ when word.matches("\\d{4}-\\d\\d") -> start(YearMonth.parse(word), zone);
            case String _
            when word.matches("\\d{4}-\\d\\d-\\d\\d") ->
                LocalDate.parse(word).atStartOfDay(zone).toInstant();
            case String _
            when word.matches("\\d{4}-.*") -> {
                String iso = word.replaceFirst(" ", "T").toUpperCase(Locale.ROOT);
                TemporalAccessor time =
                        DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, ZonedDateTime::from, LocalDateTime::from);
                yield time instanceof LocalDateTime local ? local.atZone(zone).toInstant() : Instant.from(time);
            }
            // Without a unit, 2027 would be so many seconds.
            default ->
                now.minus(Times.parse(word)
                        .filter(_ -> word.matches(".*[dhms]"))
                        .orElseThrow(() -> new DateTimeException(word)));
        };
    }

    private static Instant start(YearMonth month, ZoneId zone) {
        return month.atDay(1).atStartOfDay(zone).toInstant();
    }

    private static IllegalArgumentException unreadable(String option, String text, String forms) {
        String shown = text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text;
        return new IllegalArgumentException("%s cannot be '%s'; write it as %s".formatted(option, shown, forms));
    }
}
