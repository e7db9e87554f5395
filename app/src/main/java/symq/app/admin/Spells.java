package symq.app.admin;
import symq.model.site.Site;
import java.util.List;
import java.util.ArrayList;
import symq.accounting.report.Subject;
import java.time.Instant;

import symq.calendar.Timeline;
import symq.calendar.Timetable;
import symq.accounting.report.Span;

/** Which modes held when, for a report. They are those of a user whom no calendar rule names. */
final class Spells {
    /** Bounds the work for a calendar that changes every minute. */
    private static final int MOST = 200_000;

    private Spells() {}

    /** None for a site with no calendar. */
    static List<Subject.Spell> of(Site site, Span period) {
        return site.calendar().isEmpty() ? List.of() : of(Timetable.of(site).forAnyone(), period);
    }

    /** None if they are too many. */
    static List<Subject.Spell> of(Timeline timeline, Span period) {
        var spells = new ArrayList<Subject.Spell>();
        for (long time = period.from(); time < period.to(); ) {
            if (spells.size() == MOST) {
                return List.of();
            }
            Timeline.Stretch stretch = timeline.at(Instant.ofEpochMilli(time));
            String mode = stretch.mode().name();
            long from = !spells.isEmpty() && spells.getLast().mode().equals(mode) ? spells.removeLast().period().from() : time;
            time = Math.clamp(stretch.until().toEpochMilli(), time + 1, period.to());
            spells.add(new Subject.Spell(mode, new Span(from, time)));
        }
        return spells;
    }
}
