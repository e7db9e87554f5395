package symq.calendar;

import java.time.Duration;
import java.time.Instant;
import symq.model.site.ForcedMode;
import symq.model.site.Mode;
import symq.model.state.State;

/** The modes that hold for one user, through time. */
public interface Timeline {
    /** How far ahead anything looks. */
    Duration HORIZON = Duration.ofDays(366);

    /**
     * @param until when another mode takes over; or, if none does within the horizon, a time at which to ask again
     */
    record Stretch(Mode mode, Instant until) {}

    Stretch at(Instant instant);

    /** This timeline, under the mode that an operator has forced on the site, if any. */
    default Timeline asForced(State state) {
        ForcedMode forced = state.forcedMode().orElse(null);
        if (forced == null) {
            return this;
        }
        var stretch = new Stretch(state.site().mode(forced.mode()).orElseThrow(), forced.until());
        return instant -> instant.isBefore(forced.until()) ? stretch : at(instant);
    }
}
