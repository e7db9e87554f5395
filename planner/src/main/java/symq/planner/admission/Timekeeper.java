package symq.planner.admission;

import java.time.Instant;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.agenda.Reservation;
import symq.model.agenda.Series;
import symq.model.state.Draft;
import symq.model.state.State;

/** What the passing of time alone brings about. A manager's round does this before it plans. */
public final class Timekeeper {
    private Timekeeper() {}

    /** Adds what is due at the time of the draft's state. */
    public static void addEventsTo(Draft draft) {
        for (Reservation reservation : draft.state().agenda().reservations()) {
            if (!reservation.end().isAfter(draft.state().time())) {
                draft.addAll(ReservedJobs.expire(draft.state(), reservation));
            }
        }
        draft.state().agenda().series().forEach(series -> Firings.advance(draft, series));
    }

    /** When something is due next, or {@code otherwise} if that is sooner. */
    public static @Nullable Instant nextDue(State state, @Nullable Instant otherwise) {
        Stream<Instant> ends = state.agenda().reservations().stream().map(Reservation::end);
        Stream<Instant> firings = state.agenda().series().stream()
                .filter(series -> !Firings.isHeld(state, series))
                .map(Series::next);
        return Stream.concat(Stream.concat(ends, firings), Stream.ofNullable(otherwise))
                .min(Comparator.naturalOrder())
                .orElse(null);
    }
}
