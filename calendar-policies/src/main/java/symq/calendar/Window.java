package symq.calendar;

import static java.util.Objects.requireNonNullElse;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.site.CalendarRule;

/** When one calendar rule matches, by the wall clock. */
public final class Window {
    /** What is wrong with a rule, and under which key of the site file. */
    public record Fault(String key, String message) {}

    private final BitSet weekdays;
    private final Hours hours;
    private final @Nullable DateList dates;
    private final DateList except;
    private final @Nullable CronDays cronDays;
    private final BitSet cronSeconds;

    Window(CalendarRule rule) {
        weekdays = weekdays(requireNonNullElse(rule.days(), "sun-sat"));
        hours = Optional.ofNullable(rule.hours()).map(Hours::parse).orElse(Hours.ALL);
        dates = rule.dates().isEmpty() ? null : new DateList(rule.dates());
        except = new DateList(rule.except());
        Cron cron = rule.cron() == null ? null : Cron.parse(rule.cron());
        cronDays = cron == null ? null : cron.days();
        cronSeconds = cron == null ? span(0, Hours.DAY) : cron.coverage();
    }

    public static List<Fault> faultsOf(CalendarRule rule) {
        var faults = new ArrayList<Fault>();
        check("cron", rule.cron(), Cron::parse, faults);
        check("days", rule.days(), Window::weekdays, faults);
        check("hours", rule.hours(), Hours::parse, faults);
        check("dates", rule.dates(), DateList::new, faults);
        check("except", rule.except(), DateList::new, faults);
        if (faults.isEmpty() && !new Window(rule).everMatches()) {
            faults.add(new Fault(
                    "mode",
                    "this rule can never match, since no time satisfies all its keys; drop a key, or make two rules"));
        }
        return faults;
    }

    private static <T> void check(String key, @Nullable T text, Function<T, Object> parse, List<Fault> faults) {
        try {
            var _ = text == null ? null : parse.apply(text);
        } catch (IllegalArgumentException wrong) {
            faults.add(new Fault(key, String.valueOf(wrong.getMessage())));
        }
    }

    /** The seconds of this day at which it matches. */
    BitSet on(LocalDate day) {
        var seconds = new BitSet();
        if (opensOn(day)) {
            seconds.set(hours.start(), Math.min(hours.end(), Hours.DAY));
        }
        if (hours.end() > Hours.DAY && opensOn(day.minusDays(1))) {
            seconds.set(0, hours.end() - Hours.DAY);
        }
        seconds.and(cronSeconds);
        if (!seconds.isEmpty() && cronDays != null && !cronDays.from(day).equals(Optional.of(day))) {
            seconds.clear();
        }
        return seconds;
    }

    private boolean opensOn(LocalDate day) {
        return weekdays.get(day.getDayOfWeek().getValue() % 7) && (dates == null || dates.has(day)) && !except.has(day);
    }

    private boolean everMatches() {
        LocalDate end = DateList.LAST.plusDays(2);
        // Asking Quartz takes long enough that the days between its own are worth skipping.
        UnaryOperator<LocalDate> from =
                day -> cronDays == null ? day : cronDays.from(day).orElse(end);
        return Stream.iterate(from.apply(DateList.FIRST), end::isAfter, day -> from.apply(day.plusDays(1)))
                .anyMatch(day -> !on(day).isEmpty());
    }

    /** Sunday is 0. Numbers are refused, since crontab and Quartz count the days differently. */
    private static BitSet weekdays(String text) {
        String tidy = text.toLowerCase(Locale.ROOT).strip().replaceAll("\\s*([,-])\\s*", "$1");
        for (String word : tidy.split("[,-]", -1)) {
            if (!CronField.CRONTAB_WEEKDAY.isName(word)) {
                throw new IllegalArgumentException(
                        "unknown day \"" + word + "\"; write days as in \"mon-fri\" or \"sat,sun\"");
            }
        }
        return CronField.CRONTAB_WEEKDAY.parse(tidy);
    }

    static BitSet span(int from, int to) {
        var seconds = new BitSet();
        seconds.set(from, to);
        return seconds;
    }
}
