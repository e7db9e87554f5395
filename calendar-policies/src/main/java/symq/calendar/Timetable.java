package symq.calendar;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import symq.model.User;
import symq.model.site.CalendarRule;
import symq.model.site.Mode;
import symq.model.site.Site;

/** A site's calendar, compiled. */
public final class Timetable {
    private record Audience(Set<String> users, Set<String> groups) {
        static final Audience EVERYONE = new Audience(Set.of(), Set.of());

        static Audience of(CalendarRule rule) {
            return new Audience(Set.copyOf(rule.users()), Set.copyOf(rule.groups()));
        }
    }

    /** Every plan asks for the timetable, and the site seldom changes. */
    private static volatile @Nullable Timetable latest;

    private final Site site;
    private final List<RuleTimeline.Rule> rules;
    private final Map<BitSet, Timeline> byRules = new ConcurrentHashMap<>();
    private final Timeline unnamed;

    private Timetable(Site site) {
        this.site = site;
        rules = site.calendar().stream()
                .map(rule -> new RuleTimeline.Rule(new Window(rule), mode(site, rule.mode())))
                .toList();
        unnamed = timeline("", List.of());
    }

    @SuppressWarnings("ReferenceEquality") // Comparing whole sites would cost more than a plan.
    public static Timetable of(Site site) {
        Timetable known = latest;
        if (known == null || known.site != site) {
            known = new Timetable(site);
            latest = known;
        }
        return known;
    }

    /** For a user whom no rule names. */
    public Timeline forAnyone() {
        return unnamed;
    }

    public Timeline forUser(User user) {
        return timeline(user.name(), site.groupsOf(user));
    }

    /**
     * The rules, counted from 0, that match at some time within the horizon but always lose to earlier ones: those for
     * everyone, or for the same users and groups.
     */
    public List<Integer> hiddenRules(LocalDate from) {
        var matching = new BitSet();
        var winning = new BitSet();
        from.datesUntil(from.plusDays(Timeline.HORIZON.toDays())).forEach(day -> {
            var taken = new HashMap<Audience, BitSet>();
            taken.put(Audience.EVERYONE, new BitSet());
            for (int i = 0; i < rules.size(); i++) {
                BitSet seconds = rules.get(i).window().on(day);
                if (!seconds.isEmpty()) {
                    BitSet fromItsOwn =
                            taken.computeIfAbsent(Audience.of(site.calendar().get(i)), _ -> new BitSet());
                    seconds.andNot(requireNonNull(taken.get(Audience.EVERYONE)));
                    seconds.andNot(fromItsOwn);
                    fromItsOwn.or(seconds);
                    matching.set(i);
                    winning.set(i, winning.get(i) || !seconds.isEmpty());
                }
            }
        });
        matching.andNot(winning);
        return matching.stream().boxed().toList();
    }

    /** Users whom the same rules name share one timeline. */
    private Timeline timeline(String user, List<String> groups) {
        var naming = new BitSet();
        for (int i = 0; i < rules.size(); i++) {
            CalendarRule rule = site.calendar().get(i);
            naming.set(
                    i,
                    (rule.users().isEmpty() || rule.users().contains(user))
                            && (rule.groups().isEmpty() || !Collections.disjoint(rule.groups(), groups)));
        }
        return byRules.computeIfAbsent(
                naming,
                _ -> new RuleTimeline(
                        naming.stream().mapToObj(rules::get).toList(), mode(site, Mode.DEFAULT.name()), site.zone()));
    }

    private static Mode mode(Site site, String name) {
        return site.mode(name)
                .orElseThrow(
                        () -> new IllegalArgumentException("unknown mode " + name + "; declare it in a [mode.NAME]"));
    }
}
