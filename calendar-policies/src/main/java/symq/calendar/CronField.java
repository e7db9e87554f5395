package symq.calendar;

import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One field of a cron expression: lists, ranges that may wrap round, steps and names. */
enum CronField {
    SECOND("second", 0, 59, ""),
    MINUTE("minute", 0, 59, ""),
    HOUR("hour", 0, 23, ""),
    DAY("day of the month", 1, 31, ""),
    MONTH("month", 1, 12, "january february march april may june july august september october november december"),
    CRONTAB_WEEKDAY("day", 0, 7, "sunday monday tuesday wednesday thursday friday saturday"),
    QUARTZ_WEEKDAY("day", 1, 7, "sunday monday tuesday wednesday thursday friday saturday"),
    YEAR("year", 1970, 2099, "");

    private static final Pattern ITEM = Pattern.compile("(?:[*?]|(\\w+)(?:-(\\w+))?)(?:/(\\d{1,4}))?");

    private final String label;
    private final int least;
    private final int most;
    private final String names;

    CronField(String label, int least, int most, String names) {
        this.label = label;
        this.least = least;
        this.most = most;
        this.names = names;
    }

    /** @param text in lower case */
    BitSet parse(String text) {
        var values = new BitSet();
        for (String item : text.split(",", -1)) {
            Matcher parts = ITEM.matcher(item);
            if (!parts.matches()) {
                throw unknown(item);
            }
            boolean stepped = parts.group(3) != null;
            int step = stepped ? Integer.parseInt(parts.group(3)) : 1;
            if (step < 1 || step > most - least + 1) {
                throw new IllegalArgumentException("the %s cannot go in steps of %d; give a step from 1 to %d"
                        .formatted(label, step, most - least + 1));
            }
            int first = parts.group(1) == null ? least : value(parts.group(1));
            int last =
                    parts.group(2) != null ? value(parts.group(2)) : parts.group(1) == null || stepped ? most : first;
            addRange(values, first, last, step);
        }
        return values;
    }

    private void addRange(BitSet values, int first, int last, int step) {
        if (this == YEAR && last < first) {
            throw new IllegalArgumentException("the years run backwards; put the earlier one first");
        }
        // A crontab's 0 and 7 are both Sunday.
        int cycle = this == CRONTAB_WEEKDAY ? 7 : most - least + 1;
        for (int value = first; value <= (last < first ? last + cycle : last); value += step) {
            values.set(least + (value - least) % cycle);
        }
    }

    private int value(String word) {
        int number = word.matches("\\d{1,4}") ? Integer.parseInt(word) : named(word);
        if (number < least || number > most) {
            throw unknown(word);
        }
        return number;
    }

    boolean isName(String word) {
        return named(word) >= 0;
    }

    /** The value of a name, of which three letters are enough; or -1. */
    private int named(String word) {
        List<String> known = List.of(names.split(" "));
        for (int i = 0; i < known.size(); i++) {
            if (word.length() >= 3 && known.get(i).startsWith(word)) {
                return least + i;
            }
        }
        return -1;
    }

    private IllegalArgumentException unknown(String word) {
        String byName = names.isEmpty() ? "" : " or a name such as " + names.substring(0, 3);
        return new IllegalArgumentException(
                "unknown %s \"%s\"; give a number from %d to %d%s".formatted(label, word, least, most, byName));
    }
}
