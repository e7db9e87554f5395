package symq.accounting.report;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** Round times of the site's zone, at most eight to a period. */
final class TimeAxis {
    private static final int MOST = 8;

    record Tick(double place, String label) {}

    private record Step(ChronoUnit unit, String pattern, List<Integer> amounts) {}

    private static final List<Step> STEPS = List.of(
            new Step(ChronoUnit.SECONDS, "HH:mm:ss", List.of(1, 2, 5, 10, 15, 30)),
            new Step(ChronoUnit.MINUTES, "HH:mm", List.of(1, 2, 5, 10, 15, 30)),
            new Step(ChronoUnit.HOURS, "HH:mm", List.of(1, 2, 3, 6, 12)),
            new Step(ChronoUnit.DAYS, "EEE d MMM", List.of(1, 2)),
            new Step(ChronoUnit.WEEKS, "d MMM", List.of(1, 2)),
            new Step(ChronoUnit.MONTHS, "MMM uuuu", List.of(1, 2, 3, 6)),
            new Step(ChronoUnit.YEARS, "uuuu", List.of(1, 2, 5, 10, 50, 200, 2000)));

    private TimeAxis() {}

    static List<Tick> ticks(Span period, ZoneId zone) {
        for (Step step : STEPS) {
            for (int amount : step.amounts()) {
                if (step.unit().getDuration().toMillis() * amount * MOST >= period.length()) {
                    return ticks(period, zone, step, amount);
                }
            }
        }
        return List.of();
    }

    private static List<Tick> ticks(Span period, ZoneId zone, Step step, int amount) {
        LocalDateTime start = LocalDateTime.ofInstant(Instant.ofEpochMilli(period.from()), zone);
        LocalDateTime round = switch (step.unit()) {
            case SECONDS, MINUTES -> start.truncatedTo(ChronoUnit.HOURS);
            case WEEKS -> start.toLocalDate().with(DayOfWeek.MONDAY).atStartOfDay();
            case MONTHS, YEARS -> start.toLocalDate().withDayOfYear(1).atStartOfDay();
            default -> start.toLocalDate().atStartOfDay();
        };
        // Short steps follow real time, so that an hour which the clocks skip or repeat has its ticks too.
        boolean brief = step.unit().getDuration().multipliedBy(amount).toHours() <= 1;
        var ticks = new ArrayList<Tick>();
        for (long steps = 0; ; steps += amount) {
            ZonedDateTime tick = brief
                    ? round.atZone(zone).plus(steps, step.unit())
                    : round.plus(steps, step.unit()).atZone(zone);
            long time = tick.toInstant().toEpochMilli();
            if (time >= period.to()) {
                return ticks;
            }
            if (time >= period.from()) {
                boolean newDay = step.unit() == ChronoUnit.HOURS && tick.getHour() == 0;
                ticks.add(new Tick(period.place(time), PageText.time(time, newDay ? "d MMM" : step.pattern(), zone)));
            }
        }
    }
}
