package symq.calendar;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.MonthDay;
import java.time.temporal.ChronoField;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A list of dates, yearly dates and ranges of either. */
final class DateList {
    static final LocalDate FIRST = LocalDate.EPOCH;
    static final LocalDate LAST = LocalDate.of(2099, 12, 31);

    private static final Pattern DATE = Pattern.compile("(?:(\\d{4})-)?(\\d\\d)-(\\d\\d)");
    private static final int LEAP_YEAR = 2000;

    private final BitSet epochDays = new BitSet();
    private final BitSet daysOfLeapYear = new BitSet();

    DateList(List<String> items) {
        items.forEach(this::add);
    }

    boolean has(LocalDate day) {
        return (!day.isBefore(FIRST) && !day.isAfter(LAST) && epochDays.get((int) day.toEpochDay()))
                || daysOfLeapYear.get(MonthDay.from(day).atYear(LEAP_YEAR).get(ChronoField.DAY_OF_YEAR));
    }

    private void add(String item) {
        List<String> ends =
                Stream.of(item.split("\\.\\.", 2)).map(String::strip).toList();
        LocalDate first = date(ends.getFirst());
        LocalDate last = date(ends.getLast());
        boolean yearly = ends.getFirst().length() == "01-07".length();
        if (ends.getFirst().length() != ends.getLast().length()) {
            throw new IllegalArgumentException(
                    "only one end of \"" + item + "\" has a year; give both a year, or neither");
        }
        if (yearly && last.isBefore(first)) {
            daysOfLeapYear.set(first.getDayOfYear(), 367);
            daysOfLeapYear.set(1, last.getDayOfYear() + 1);
        } else if (yearly) {
            daysOfLeapYear.set(first.getDayOfYear(), last.getDayOfYear() + 1);
        } else if (last.isBefore(first)) {
            throw new IllegalArgumentException("\"" + item + "\" ends before it begins; put the earlier date first");
        } else {
            epochDays.set((int) first.toEpochDay(), (int) last.toEpochDay() + 1);
        }
    }

    private static LocalDate date(String text) {
        Matcher parts = DATE.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("\"" + text
                    + "\" is not a date; write \"2027-01-04\", a yearly \"01-07\" or \"2026-12-31..2027-01-08\"");
        }
        int year = parts.group(1) == null ? LEAP_YEAR : Integer.parseInt(parts.group(1));
        if (year < FIRST.getYear() || year > LAST.getYear()) {
            throw new IllegalArgumentException("\"%s\" is out of range; give a year from %d to %d"
                    .formatted(text, FIRST.getYear(), LAST.getYear()));
        }
        try {
            return LocalDate.of(year, Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)));
        } catch (DateTimeException none) {
            throw new IllegalArgumentException(
                    "there is no date \"" + text + "\"; give the month, then a day that it has", none);
        }
    }
}
