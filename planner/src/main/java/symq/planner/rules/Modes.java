package symq.planner.rules;

import java.util.HashMap;
import java.util.Map;
import symq.calendar.Timeline;
import symq.calendar.Timetable;
import symq.model.User;
import symq.model.state.State;

/** Each user's timeline in one state. Users whom the calendar treats alike get the same one. */
final class Modes {
    private final State state;
    private final Map<User, Timeline> byUser = new HashMap<>();
    private final Map<Timeline, Timeline> forced = new HashMap<>();

    Modes(State state) {
        this.state = state;
    }

    Timeline of(User user) {
        return byUser.computeIfAbsent(
                user, _ -> asForced(Timetable.of(state.site()).forUser(user)));
    }

    Timeline ofAnyone() {
        return asForced(Timetable.of(state.site()).forAnyone());
    }

    private Timeline asForced(Timeline timeline) {
        return forced.computeIfAbsent(timeline, _ -> timeline.asForced(state));
    }
}
