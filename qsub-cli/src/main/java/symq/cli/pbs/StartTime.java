package symq.cli.pbs;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.cli.command.Setting;

/** The value of {@code -a}. A partial date means its next occurrence. */
public final class StartTime {
    private static final Pattern FORM = Pattern.compile("((?:\\d\\d){0,4})(\\d\\d)(\\d\\d)(?:\\.(\\d\\d))?");
    /** The longest gap between two 29ths of February. */
    private static final int SEARCH_DAYS = 8 * 366;

    private StartTime() {}

    public static Instant of(Setting option, ZonedDateTime now) {
        Matcher parts = FORM.matcher(option.value().strip());
        if (!parts.matches()) {
            throw option.illegal("expected [[[[CC]YY]MM]DD]hhmm[.SS]");
        }
        try {
            LocalTime time = LocalTime.of(
                    Integer.parseInt(parts.group(2)),
                    Integer.parseInt(parts.group(3)),
                    Integer.parseInt(requireNonNullElse(parts.group(4), "0")));
            String date = parts.group(1);
            return date.length() > 4
                    ? fullDate(date).atTime(time).atZone(now.getZone()).toInstant()
                    : next(date, time, now).orElseThrow(() -> option.illegal("there is no such date"));
        } catch (DateTimeException impossible) {
            throw option.illegal("there is no such date or time");
        }
    }

    /** Two-digit years are 1969 to 2068, as POSIX has them. */
    private static LocalDate fullDate(String digits) {
        int number = Integer.parseInt(digits);
        int year = number / 10_000;
        int century = year < 69 ? 2000 : 1900;
        return LocalDate.of(digits.length() == 8 ? year : century + year, number / 100 % 100, number % 100);
    }

    private static Optional<Instant> next(String digits, LocalTime time, ZonedDateTime now) {
        int wanted = digits.isEmpty() ? 0 : Integer.parseInt(digits);
        int significant = (int) Math.pow(10, digits.length());
        // The present minute is not yet past.
        Instant earliest = now.withSecond(time.getSecond() == 0 ? 0 : now.getSecond())
                .withNano(0)
                .toInstant();
        return Stream.iterate(now.toLocalDate(), day -> day.plusDays(1))
                .limit(SEARCH_DAYS)
                .filter(day -> (day.getMonthValue() * 100 + day.getDayOfMonth()) % significant == wanted)
                .map(day -> day.atTime(time).atZone(now.getZone()).toInstant())
                .filter(instant -> !instant.isBefore(earliest))
                .findFirst();
    }
}
