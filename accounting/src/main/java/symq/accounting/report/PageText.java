package symq.accounting.report;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import symq.model.text.OsText;

/** Names, numbers and times as they stand in the page. Everything it gives is safe in text and in a quoted attribute. */
final class PageText {
    static final long SECOND = 1000;
    static final long MINUTE = 60 * SECOND;
    static final long HOUR = 60 * MINUTE;
    static final long DAY = 24 * HOUR;
    private static final int NAME_CHARS = 64;

    /** The unit in which a page gives processor and GPU time. */
    record Unit(String name, long millis) {
        static Unit suiting(double total) {
            return total >= 10 * HOUR
                    ? new Unit("hours", HOUR)
                    : total >= HOUR ? new Unit("minutes", MINUTE) : new Unit("seconds", SECOND);
        }

        String of(double time) {
            return number(time / millis);
        }
    }

    private PageText() {}

    /** Control characters, and those that would turn the writing's direction, are spelled out. */
    static String text(String raw) {
        var safe = new StringBuilder();
        OsText.printable(raw).codePoints().forEach(point -> {
            if ("<>&\"'".indexOf(point) >= 0) {
                safe.append("&#").append(point).append(';');
            } else if ((point >= 0x2028 && point <= 0x202E)
                    || (point >= 0x2066 && point <= 0x2069)
                    || point == 0xFFFE
                    || point == 0xFFFF) {
                safe.append("\\u").append(HexFormat.of().toHexDigits((char) point));
            } else {
                safe.appendCodePoint(point);
            }
        });
        return safe.toString();
    }

    static String name(String raw) {
        if (raw.isEmpty()) {
            return "(none)";
        }
        return text(
                raw.codePointCount(0, raw.length()) <= NAME_CHARS
                        ? raw
                        : raw.substring(0, raw.offsetByCodePoints(0, NAME_CHARS - 1)) + "…");
    }

    static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    static String number(double value) {
        if (value > 0 && value < 0.05) {
            return "&lt;0.1";
        }
        return value >= 100 || value == 0 ? count(Math.round(value)) : String.format(Locale.ROOT, "%.1f", value);
    }

    static String percent(double part, double whole) {
        return whole <= 0 ? "–" : number(100 * part / whole) + "%";
    }

    static String length(double millis) {
        if (millis < MINUTE) {
            return (millis >= 10 * SECOND ? count(Math.round(millis / SECOND)) : number(millis / SECOND)) + " s";
        }
        return millis < HOUR
                ? number(millis / MINUTE) + " min"
                : millis < 2 * DAY ? number(millis / HOUR) + " h" : number(millis / DAY) + " days";
    }

    /** To the second only where the period is short enough for that to matter. */
    static String time(long millis, Span within, ZoneId zone) {
        return time(millis, within.length() < 2 * HOUR ? "d MMM uuuu HH:mm:ss" : "d MMM uuuu HH:mm", zone);
    }

    static String time(long millis, String pattern, ZoneId zone) {
        return DateTimeFormatter.ofPattern(pattern, Locale.US)
                .format(Instant.ofEpochMilli(millis).atZone(zone));
    }

    static String period(Span period, ZoneId zone) {
        return time(period.from(), period, zone) + " to " + time(period.to(), period, zone);
    }

    /** For a drawing: two decimals at most. */
    static String coordinate(double value) {
        long hundredths = Math.round(value * 100);
        return hundredths % 100 == 0 ? Long.toString(hundredths / 100) : Double.toString(hundredths / 100.0);
    }
}
