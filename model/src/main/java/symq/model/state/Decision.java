package symq.model.state;

import java.util.List;
import symq.model.event.Event;
import symq.model.request.Answer;

/** What a request, or a manager's round, comes to: the events to commit, and what to tell whoever asked. */
public record Decision(List<Event> events, Answer answer) {
    public static Decision of(List<Event> events) {
        return new Decision(events, Answer.DONE);
    }
}
