package symq.cli.slurm.view;

import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.IsoFields;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The C library's time formats, in the C locale. What it does not know stays as it is. */
final class Strftime {
    private static final String FLAGS = "-_0^EO";

    private Strftime() {}

    static String format(String pattern, ZonedDateTime time) {
        var text = new StringBuilder();
        int at = 0;
        while (at < pattern.length()) {
            int letter = at + 1;
            while (letter < pattern.length() && FLAGS.indexOf(pattern.charAt(letter)) >= 0) {
                letter++;
            }
            String field = pattern.charAt(at) == '%' && letter < pattern.length()
                    ? field(pattern.charAt(letter), pattern.substring(at + 1, letter), time)
                    : null;
            if (field == null) {
                text.append(pattern.charAt(at++));
            } else {
                text.append(field);
                at = letter + 1;
            }
        }
        return text.toString();
    }

    private static @Nullable String field(char letter, String flags, ZonedDateTime time) {
        int weekday = time.getDayOfWeek().getValue();
        int hourOfTwelve = (time.getHour() + 11) % 12 + 1;
        String field = switch (letter) {
            case 'Y' -> Integer.toString(time.getYear());
            case 'C' -> number(time.getYear() / 100, 2, '0', flags);
            case 'y' -> number(time.getYear() % 100, 2, '0', flags);
            case 'G' -> Integer.toString(time.get(IsoFields.WEEK_BASED_YEAR));
            case 'g' -> number(time.get(IsoFields.WEEK_BASED_YEAR) % 100, 2, '0', flags);
            case 'm' -> number(time.getMonthValue(), 2, '0', flags);
            case 'd' -> number(time.getDayOfMonth(), 2, '0', flags);
            case 'e' -> number(time.getDayOfMonth(), 2, ' ', flags);
            case 'j' -> number(time.getDayOfYear(), 3, '0', flags);
            case 'V' -> number(time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), 2, '0', flags);
            case 'U' -> number((time.getDayOfYear() + 6 - weekday % 7) / 7, 2, '0', flags);
            case 'W' -> number((time.getDayOfYear() + 7 - weekday) / 7, 2, '0', flags);
            case 'u' -> Integer.toString(weekday);
            case 'w' -> Integer.toString(weekday % 7);
            case 'H' -> number(time.getHour(), 2, '0', flags);
            case 'k' -> number(time.getHour(), 2, ' ', flags);
            case 'I' -> number(hourOfTwelve, 2, '0', flags);
            case 'l' -> number(hourOfTwelve, 2, ' ', flags);
            case 'M' -> number(time.getMinute(), 2, '0', flags);
            case 'S' -> number(time.getSecond(), 2, '0', flags);
            case 's' -> Long.toString(time.toEpochSecond());
            case 'p' -> time.getHour() < 12 ? "AM" : "PM";
            case 'P' -> time.getHour() < 12 ? "am" : "pm";
            case 'a' -> word("EEE", time);
            case 'A' -> word("EEEE", time);
            case 'b', 'h' -> word("MMM", time);
            case 'B' -> word("MMMM", time);
            case 'z' -> word("Z", time);
            case 'Z' -> word("z", time);
            case 'F' -> format("%Y-%m-%d", time);
            case 'D', 'x' -> format("%m/%d/%y", time);
            case 'T', 'X' -> format("%H:%M:%S", time);
            case 'R' -> format("%H:%M", time);
            case 'r' -> format("%I:%M:%S %p", time);
            case 'c' -> format("%a %b %e %T %Y", time);
            case 'n' -> "\n";
            case 't' -> "\t";
            case '%' -> "%";
            default -> null;
        };
        return field != null && flags.contains("^") ? field.toUpperCase(Locale.ROOT) : field;
    }

    private static String number(int value, int width, char usualFill, String flags) {
        String digits = Integer.toString(value);
        char fill = flags.contains("_") ? ' ' : flags.contains("0") ? '0' : usualFill;
        return flags.contains("-") || digits.length() >= width
                ? digits
                : String.valueOf(fill).repeat(width - digits.length()) + digits;
    }

    private static String word(String pattern, ZonedDateTime time) {
        return DateTimeFormatter.ofPattern(pattern, Locale.US).format(time);
    }
}
