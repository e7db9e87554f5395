package symq.app.admin.site;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import symq.calendar.Timeline;
import symq.model.site.Catalog;
import symq.model.site.Mode;

/** Seven days of a timeline, a row each, with a letter for the mode at the start of each half hour. */
final class WeekDrawing {
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("EEE uuuu-MM-dd  ", Locale.ENGLISH);
    private static final String HOURS = "0     3     6     9     12    15    18    21    24";
    private static final String SPARE_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

    private final Map<Mode, Character> letters = new LinkedHashMap<>();

    private WeekDrawing() {}

    static List<String> lines(Timeline timeline, LocalDate first, ZoneId zone, Catalog catalog) {
        var drawing = new WeekDrawing();
        var lines = new ArrayList<>(List.of(" ".repeat(DAY.format(first).length()) + HOURS + "  " + zone));
        first.datesUntil(first.plusWeeks(1)).forEach(day -> {
            var row = new StringBuilder(DAY.format(day));
            for (int half = 0; half < 48; half++) {
                Instant start = day.atTime(half / 2, half % 2 * 30).atZone(zone).toInstant();
                row.append(drawing.letterOf(timeline.at(start).mode()));
            }
            lines.add(row.toString());
        });
        lines.add("");
        drawing.letters.forEach(
                (mode, letter) -> lines.add(letter + "  " + mode.name() + ": " + ModeText.terms(mode, catalog)));
        return lines;
    }

    private char letterOf(Mode mode) {
        if (!letters.containsKey(mode)) {
            String wished = mode.name().equals(Mode.DEFAULT.name()) ? "." : mode.name();
            letters.put(mode, (char) (wished + SPARE_LETTERS)
                    .chars()
                    .filter(letter -> !letters.containsValue((char) letter))
                    .findFirst()
                    .orElse('?'));
        }
        return requireNonNull(letters.get(mode));
    }
}
