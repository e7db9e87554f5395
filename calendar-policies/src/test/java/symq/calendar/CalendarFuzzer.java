package symq.calendar;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import symq.model.site.CalendarRule;
import symq.model.text.OsText;

/** For {@code bench/fuzz}: a rule's cron, days, hours, dates and exceptions, a line each. An empty one is left out. */
public final class CalendarFuzzer {
    /** Clocks that change by an hour and by half an hour, and a zone that has skipped a day. */
    private static final List<ZoneId> ZONES = Stream.of("Europe/Berlin", "Australia/Lord_Howe", "Pacific/Apia")
            .map(ZoneId::of)
            .toList();

    private static final Instant START = Instant.parse("2011-10-01T12:00:00Z");

    private CalendarFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        List<String> lines = OsText.decode(input).lines().toList();
        var rule = new CalendarRule(
                "day",
                line(lines, 0),
                line(lines, 1),
                line(lines, 2),
                list(lines, 3),
                list(lines, 4),
                List.of(),
                List.of());
        List<Window.Fault> faults = Window.faultsOf(rule);
        if (faults.isEmpty()) {
            var window = new Window(rule);
            LocalDate.of(2028, 2, 26).datesUntil(LocalDate.of(2028, 3, 4)).forEach(window::on);
        }
        if (rule.cron() != null
                && faults.stream().noneMatch(fault -> fault.key().equals("cron"))) {
            Cron cron = Cron.parse(rule.cron());
            ZONES.forEach(zone -> fire(cron, zone));
        }
    }

    private static void fire(Cron cron, ZoneId zone) {
        Instant after = START;
        for (int firing = 0; firing < 3; firing++) {
            Instant next = cron.next(after, zone).orElse(null);
            if (next == null) {
                return;
            }
            if (!next.isAfter(after)) {
                throw new AssertionError("the firing after " + after + " is " + next);
            }
            after = next;
        }
    }

    private static String line(List<String> lines, int index) {
        return index < lines.size() && !lines.get(index).isEmpty() ? lines.get(index) : null;
    }

    private static List<String> list(List<String> lines, int index) {
        String line = line(lines, index);
        return line == null ? List.of() : List.of(line.split(",", -1));
    }
}
