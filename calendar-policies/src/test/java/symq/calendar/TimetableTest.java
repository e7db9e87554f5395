package symq.calendar;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import symq.model.User;
import symq.model.site.CalendarRule;
import symq.model.site.Catalog;
import symq.model.site.JobLimits;
import symq.model.site.Mode;
import symq.model.site.RunLimits;
import symq.model.site.Site;

/** Random rules are made twice: as text for the timetable, and as a plain test of the wall clock. */
class TimetableTest {
    private static final List<String> ZONES = List.of(
            "UTC", "Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "America/Santiago", "Asia/Kathmandu");
    private static final List<String> MODES = List.of("a", "b", "c");
    private static final User ANN = new User(1000, "ann", List.of("staff"));
    private static final int MINUTES = 4 * 24 * 60;

    private record Twin(CalendarRule rule, Predicate<LocalDateTime> matches) {}

    @Property(seed = "1", tries = 150)
    void theModeAndItsNextChangeAgreeWithALookAtEveryMinute(@ForAll long seed) {
        var random = new SplittableRandom(seed);
        ZoneId zone = ZoneId.of(ZONES.get(random.nextInt(ZONES.size())));
        Instant someday = Instant.parse("2027-01-01T00:00:00Z").plus(Duration.ofDays(random.nextInt(730)));
        ZoneOffsetTransition change = zone.getRules().nextTransition(someday);
        Instant start = (change == null ? someday : change.getInstant()).minus(Duration.ofDays(2));
        List<Twin> twins = Stream.generate(() -> twin(random, LocalDate.ofInstant(start, zone)))
                .limit(1 + random.nextInt(4))
                .toList();
        Timeline timeline = Timetable.of(site(zone, twins)).forUser(ANN);

        List<String> expected = IntStream.range(0, MINUTES)
                .mapToObj(minute -> LocalDateTime.ofInstant(start.plus(minute, ChronoUnit.MINUTES), zone))
                .map(clock -> twins.stream()
                        .filter(twin -> twin.matches().test(clock))
                        .map(twin -> twin.rule().mode())
                        .findFirst()
                        .orElse("default"))
                .toList();

        for (int probe = 0; probe < 200; probe++) {
            int minute = probe % 2 == 0 ? random.nextInt(MINUTES) : MINUTES / 2 + random.nextInt(-90, 90);
            int next = minute;
            while (next < MINUTES && expected.get(next).equals(expected.get(minute))) {
                next++;
            }
            Timeline.Stretch stretch = timeline.at(start.plusMillis(60_000L * minute + random.nextInt(60_000)));
            assertThat(stretch.mode().name()).isEqualTo(expected.get(minute));
            assertThat(Math.min(Duration.between(start, stretch.until()).toSeconds(), 60L * MINUTES))
                    .isEqualTo(60L * next);
        }
    }

    @Test
    void aRuleThatEarlierOnesAlwaysBeatIsHidden() {
        List<Twin> twins = Stream.of(
                        rule("sat", null, "ann"),
                        rule("sat", "10-12", "bob"),
                        rule("sat", "10-12", "ann"),
                        rule("mon-fri", "0-12"),
                        rule("mon-fri", "12-24"),
                        rule("wed", "11-13"),
                        rule("wed", null, "bob"),
                        rule("fri", "23-1"),
                        new CalendarRule("a", null, null, null, List.of("2020-01-01"), List.of(), List.of(), List.of()))
                .map(rule -> new Twin(rule, _ -> false))
                .toList();

        assertThat(Timetable.of(site(ZoneId.of("UTC"), twins)).hiddenRules(LocalDate.of(2027, 1, 4)))
                .containsExactly(2, 5, 6);
    }

    /** This would take many minutes if each rule were tried on every day since 1970. */
    @Test
    void rulesForAFarYearAreCheckedByTheirOwnDays() {
        for (int rule = 0; rule < 500; rule++) {
            assertThat(Window.faultsOf(thirdFridaysOf2099("fri"))).isEmpty();
        }
        assertThat(Window.faultsOf(thirdFridaysOf2099("mon")))
                .singleElement()
                .asString()
                .contains("can never match");
    }

    private static CalendarRule thirdFridaysOf2099(String days) {
        return new CalendarRule("a", "0 30 2 ? * 6#3 2099", days, null, List.of(), List.of(), List.of(), List.of());
    }

    private static CalendarRule rule(String days, String hours, String... users) {
        return new CalendarRule("a", null, days, hours, List.of(), List.of(), List.of(users), List.of());
    }

    private static Site site(ZoneId zone, List<Twin> twins) {
        List<Mode> modes = MODES.stream()
                .map(name -> new Mode(name, null, 0, List.of(), false, false, JobLimits.NONE, RunLimits.NONE, false))
                .toList();
        return new Site(
                "lab",
                zone.getId(),
                List.of(),
                Site.Settings.DEFAULT,
                List.of(),
                List.of(),
                List.of(),
                Map.of("class", List.of("ann")),
                modes,
                twins.stream().map(Twin::rule).toList(),
                List.of(),
                List.of(),
                null,
                Catalog.EMPTY);
    }

    private static Twin twin(SplittableRandom random, LocalDate near) {
        int from = 30 * random.nextInt(random.nextBoolean() ? 8 : 48);
        int to = (from + 15 * random.nextInt(1, 96)) % 1440;
        boolean timed = random.nextInt(3) > 0;
        DayOfWeek firstDay = DayOfWeek.of(random.nextInt(1, 8));
        int moreDays = random.nextInt(7);
        LocalDate date = near.plusDays(random.nextInt(3));
        boolean dated = random.nextInt(4) == 0;
        LocalDate holiday = near.plusDays(random.nextInt(8));
        int step = random.nextInt(1, 40);
        int lastHour = random.nextInt(1, 24);
        int weekday = random.nextInt(8);
        boolean cron = random.nextInt(3) == 0;
        String group = List.of("staff", "class", "class", "others").get(random.nextInt(4));
        var rule = new CalendarRule(
                MODES.get(random.nextInt(MODES.size())),
                cron ? "*/%d 1-%d %d * %d".formatted(step, lastHour, date.getDayOfMonth(), weekday) : null,
                firstDay.name().substring(0, 3) + "-" + firstDay.plus(moreDays),
                timed ? "%02d:%02d-%02d:%02d".formatted(from / 60, from % 60, to / 60, to % 60) : null,
                dated ? List.of(date + ".." + date.plusDays(1)) : List.of(),
                List.of(holiday.toString().substring(5)),
                List.of(),
                List.of(group));
        return new Twin(rule, clock -> {
            int minute = 60 * clock.getHour() + clock.getMinute();
            boolean inHours = !timed || (from < to ? minute >= from && minute < to : minute >= from || minute < to);
            LocalDate day = clock.toLocalDate().minusDays(timed && minute < from ? 1 : 0);
            boolean inCron = clock.getMinute() % step == 0
                    && clock.getHour() >= 1
                    && clock.getHour() <= lastHour
                    && (clock.getDayOfMonth() == date.getDayOfMonth()
                            || clock.getDayOfWeek().getValue() % 7 == weekday % 7);
            return inHours
                    && Math.floorMod(day.getDayOfWeek().getValue() - firstDay.getValue(), 7) <= moreDays
                    && (!dated || day.equals(date) || day.equals(date.plusDays(1)))
                    && !day.equals(holiday)
                    && (!cron || inCron)
                    && !group.equals("others");
        });
    }
}
