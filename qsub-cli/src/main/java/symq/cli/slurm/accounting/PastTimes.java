package symq.cli.slurm.accounting;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the bounds of a period. Unlike a job's start time, one that leaves out its day or year is not put off to the next. */
final class PastTimes {
    static final String FORMS =
            "2027-03-02, 2027-03-02T09:05, 03/02, 0302, 09:05, today, noon, now-2days or uts1800000000";

    private static final Pattern FROM_NOW =
            Pattern.compile("now(?:([+-]\\d{1,9}) ?(?:(second|minute|hour|day|week)s?)?)?");
    private static final Pattern EPOCH = Pattern.compile("uts(\\d{1,11})");
    private static final Pattern WHOLE = Pattern.compile("(?:(?<year>\\d{4})-(?<month>\\d\\d?)-(?<day>\\d\\d?)"
            + "|(?<shortMonth>\\d\\d?)[./](?<shortDay>\\d\\d?)(?:[./](?<shortYear>\\d\\d))?"
            + "|(?<digits>\\d{4}|\\d{6})|(?<word>today|tomorrow))?[-t ]?"
            + "(?:(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d))? ?(?<half>am|pm)?"
            + "|(?<named>midnight|elevenses|noon|fika|teatime))?");
    private static final Map<String, Integer> NAMED_HOURS =
            Map.of("midnight", 0, "elevenses", 11, "noon", 12, "fika", 15, "teatime", 16);
    private static final Map<String, Duration> UNITS = Map.of(
            "second", Duration.ofSeconds(1),
            "minute", Duration.ofMinutes(1),
            "hour", Duration.ofHours(1),
            "day", Duration.ofDays(1),
            "week", Duration.ofDays(7));

    private PastTimes() {}

    static Optional<Instant> parse(String typed, ZonedDateTime now) {
        String text = typed.strip().toLowerCase(Locale.ROOT);
        Matcher fromNow = FROM_NOW.matcher(text);
        Matcher epoch = EPOCH.matcher(text);
        Matcher whole = WHOLE.matcher(text);
        try {
            if (fromNow.matches()) {
                Duration unit = UNITS.getOrDefault(requireNonNullElse(fromNow.group(2), "second"), Duration.ZERO);
                return Optional.of(
                        now.plus(unit.multipliedBy(number(fromNow.group(1)))).toInstant());
            }
            if (epoch.matches()) {
                return Optional.of(Instant.ofEpochSecond(Long.parseLong(epoch.group(1))));
            }
            return text.length() < 2 || !whole.matches()
                    ? Optional.empty()
                    : Optional.of(ZonedDateTime.of(date(whole, now.toLocalDate()), time(whole), now.getZone())
                            .toInstant());
        } catch (DateTimeException outOfRange) {
            return Optional.empty();
        }
    }

    private static LocalDate date(Matcher parts, LocalDate today) {
        String digits = parts.group("digits");
        if (parts.group("year") != null) {
            return LocalDate.of(number(parts.group("year")), number(parts.group("month")), number(parts.group("day")));
        }
        if (digits != null) {
            String year = digits.length() > 4 ? digits.substring(4) : null;
            return date(digits.substring(0, 2), digits.substring(2, 4), year, today);
        }
        if (parts.group("shortMonth") != null) {
            return date(parts.group("shortMonth"), parts.group("shortDay"), parts.group("shortYear"), today);
        }
        return "tomorrow".equals(parts.group("word")) ? today.plusDays(1) : today;
    }

    private static LocalDate date(String month, String day, @Nullable String shortYear, LocalDate today) {
        int lastSuchYear = today.getYear() - (number(month) > today.getMonthValue() ? 1 : 0);
        return LocalDate.of(shortYear == null ? lastSuchYear : 2000 + number(shortYear), number(month), number(day));
    }

    private static LocalTime time(Matcher parts) {
        if (parts.group("named") != null) {
            return LocalTime.of(NAMED_HOURS.getOrDefault(parts.group("named"), 0), 0);
        }
        int hour = number(parts.group("hour"));
        String half = parts.group("half");
        if (half != null && hour <= 12) {
            hour = hour % 12 + (half.equals("pm") ? 12 : 0);
        }
        return LocalTime.of(hour, number(parts.group("minute")), number(parts.group("second")));
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
