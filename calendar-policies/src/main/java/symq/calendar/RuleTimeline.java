package symq.calendar;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import symq.model.site.Mode;

/** The timeline of some rules, of which the first that matches wins. It remembers the stretches that it has found. */
final class RuleTimeline implements Timeline {
    private static final int MOST_REMEMBERED = 20_000;

    record Rule(Window window, Mode mode) {}

    private final List<Rule> rules;
    private final Mode otherwise;
    private final ZoneId zone;
    private final NavigableMap<Instant, Stretch> known = new TreeMap<>();
    private final NavigableMap<Integer, Mode> modesOfDay = new TreeMap<>();
    private @Nullable LocalDate day;

    RuleTimeline(List<Rule> rules, Mode otherwise, ZoneId zone) {
        this.rules = rules;
        this.otherwise = otherwise;
        this.zone = zone;
    }

    @Override
    public synchronized Stretch at(Instant instant) {
        Map.Entry<Instant, Stretch> earlier = known.floorEntry(instant);
        if (earlier != null && instant.isBefore(earlier.getValue().until())) {
            return earlier.getValue();
        }
        if (known.size() >= MOST_REMEMBERED) {
            known.clear();
        }
        Instant from = instant.truncatedTo(ChronoUnit.SECONDS);
        // Twice the horizon, so that a remembered stretch serves for a year.
        Instant limit = from.plus(HORIZON.multipliedBy(2));
        Stretch stretch = rules.isEmpty() ? new Stretch(otherwise, limit) : piece(from);
        while (stretch.until().isBefore(limit)) {
            Stretch next = piece(stretch.until());
            if (!next.mode().equals(stretch.mode())) {
                break;
            }
            stretch = next;
        }
        known.put(from, stretch);
        return stretch;
    }

    /** Ends at an edge of a rule, at midnight or when the clocks change. */
    private Stretch piece(Instant from) {
        LocalDateTime local = LocalDateTime.ofInstant(from, zone);
        layOut(local.toLocalDate());
        int second = local.toLocalTime().toSecondOfDay();
        Instant end = from.plusSeconds(requireNonNullElse(modesOfDay.higherKey(second), Hours.DAY) - second);
        ZoneOffsetTransition change = zone.getRules().nextTransition(from);
        return new Stretch(
                requireNonNull(modesOfDay.floorEntry(second)).getValue(),
                change != null && change.getInstant().isBefore(end) ? change.getInstant() : end);
    }

    private void layOut(LocalDate date) {
        if (date.equals(day)) {
            return;
        }
        day = date;
        modesOfDay.clear();
        BitSet left = Window.span(0, Hours.DAY);
        for (Rule rule : rules) {
            BitSet won = rule.window().on(date);
            won.and(left);
            left.andNot(won);
            mark(won, rule.mode());
        }
        mark(left, otherwise);
    }

    private void mark(BitSet seconds, Mode mode) {
        for (int start = seconds.nextSetBit(0); start >= 0; start = seconds.nextSetBit(seconds.nextClearBit(start))) {
            modesOfDay.put(start, mode);
        }
    }
}
