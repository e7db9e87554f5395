package symq.app.admin.reports;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import symq.accounting.report.ReportInput;
import symq.accounting.report.Span;
import symq.calendar.Timeline;
import symq.calendar.Timetable;
import symq.model.event.Event;
import symq.model.site.Mode;
import symq.model.state.Replay;
import symq.model.state.State;

/** Which modes held when, for a report. They are those of a user whom no calendar rule names. */
final class ModePeriods {
    /** Bounds the work for a calendar that changes every minute. */
    private static final int MOST = 200_000;

    /** Only their sites and forced modes mean anything. */
    private final NavigableMap<Instant, State> eras = new TreeMap<>(Map.of(Instant.MIN, State.EMPTY));

    /** Takes the changes of site and of forced mode, in the ledger's order. */
    void take(Instant at, Event change) {
        Map.Entry<Instant, State> last = eras.lastEntry();
        // The writers' clocks may disagree.
        eras.put(at.isAfter(last.getKey()) ? at : last.getKey(), Replay.replay(last.getValue(), change));
    }

    /** None if only the default mode held, or if they are too many. */
    List<ReportInput.ModePeriod> within(Span period) {
        var modePeriods = new ArrayList<ReportInput.ModePeriod>();
        for (long time = period.from(); time < period.to(); ) {
            if (modePeriods.size() == MOST) {
                return List.of();
            }
            Instant now = Instant.ofEpochMilli(time);
            State era = Objects.requireNonNull(eras.floorEntry(now)).getValue();
            Timeline.Stretch stretch =
                    Timetable.of(era.site()).forAnyone().asForced(era).at(now);
            Instant change = eras.higherKey(now);
            Instant until = change != null && change.isBefore(stretch.until()) ? change : stretch.until();
            String mode = stretch.mode().name();
            long from = !modePeriods.isEmpty() && modePeriods.getLast().mode().equals(mode)
                    ? modePeriods.removeLast().period().from()
                    : time;
            time = Math.clamp(until.toEpochMilli(), time + 1, period.to());
            modePeriods.add(new ReportInput.ModePeriod(mode, new Span(from, time)));
        }
        return modePeriods.stream().allMatch(modePeriod -> modePeriod.mode().equals(Mode.DEFAULT.name()))
                ? List.of()
                : modePeriods;
    }
}
