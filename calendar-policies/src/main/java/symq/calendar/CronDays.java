package symq.calendar;

import java.text.ParseException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Date;
import java.util.Optional;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.quartz.CronExpression;

/** The days of a cron expression. Quartz takes only one of the two day fields at a time, so each has an expression. */
final class CronDays {
    private static final Pattern SPECIAL_DAY = Pattern.compile("l(?:-(?:[12]?\\d|30))?w?|(?:[1-9]|[12]\\d|3[01])w");
    private static final Pattern SPECIAL_WEEKDAY = Pattern.compile("(\\w+?)(l|#[1-5])");

    private final CronExpression byDate;
    private final CronExpression byWeekday;
    private final boolean either;

    private CronDays(String day, String month, String weekday, String year, boolean either) {
        String months = list(CronField.MONTH.parse(month), 0);
        String years = list(CronField.YEAR.parse(year), 0);
        this.byDate = quartz(day, months, "?", years);
        this.byWeekday = quartz("?", months, weekday, years);
        this.either = either;
    }

    /** As in crontab, a day matches either of two fields if neither begins with a star. */
    static CronDays ofCrontab(String day, String month, String weekday) {
        return new CronDays(
                list(CronField.DAY.parse(day), 0),
                month,
                list(CronField.CRONTAB_WEEKDAY.parse(weekday), 1),
                "*",
                restricts(day) && restricts(weekday));
    }

    static CronDays ofQuartz(String day, String month, String weekday, String year) {
        if (restricts(day) && restricts(weekday)) {
            throw new IllegalArgumentException(
                    "with six or seven fields, only one of the two day fields may be given; make the other ?");
        }
        String days = SPECIAL_DAY.matcher(day).matches() ? day : list(CronField.DAY.parse(day), 0);
        Matcher special = SPECIAL_WEEKDAY.matcher(weekday);
        String weekdays = special.matches()
                ? list(CronField.QUARTZ_WEEKDAY.parse(special.group(1)), 0) + special.group(2)
                : list(CronField.QUARTZ_WEEKDAY.parse(weekday.equals("l") ? "sat" : weekday), 0);
        return new CronDays(days, month, weekdays, year, false);
    }

    /** The first of its days that is not before this one. */
    Optional<LocalDate> from(LocalDate day) {
        if (either) {
            return Stream.of(byDate, byWeekday)
                    .flatMap(expression -> first(expression, day).stream())
                    .min(Comparator.naturalOrder());
        }
        Optional<LocalDate> dated = first(byDate, day);
        while (dated.isPresent()) {
            Optional<LocalDate> weekday = first(byWeekday, dated.get());
            if (weekday.equals(dated)) {
                break;
            }
            dated = weekday.flatMap(later -> first(byDate, later));
        }
        return dated;
    }

    @SuppressWarnings("JavaUtilDate") // Quartz knows no other.
    private static Optional<LocalDate> first(CronExpression expression, LocalDate day) {
        Instant before = day.atStartOfDay(ZoneOffset.UTC).toInstant().minusSeconds(1);
        return Optional.ofNullable(expression.getTimeAfter(Date.from(before)))
                .map(found -> LocalDate.ofInstant(found.toInstant(), ZoneOffset.UTC))
                .filter(found -> !found.isBefore(day));
    }

    private static boolean restricts(String field) {
        return !field.startsWith("*") && !field.startsWith("?");
    }

    /** Quartz misreads some ranges and steps, but no plain list. */
    private static String list(BitSet values, int shift) {
        return values.stream()
                .mapToObj(value -> Integer.toString(value + shift))
                .collect(Collectors.joining(","));
    }

    private static CronExpression quartz(String day, String months, String weekday, String years) {
        try {
            var expression = new CronExpression(String.join(" ", "0 0 0", day, months, weekday, years));
            expression.setTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC));
            return expression;
        } catch (ParseException refused) {
            throw new IllegalArgumentException(refused.getMessage() + "; check the two day fields", refused);
        }
    }
}
