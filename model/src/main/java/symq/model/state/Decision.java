package symq.model.state;

import java.util.List;
import symq.model.event.Event;
import symq.model.request.Answer;
import symq.model.request.Refusal;

/** What a request, or a manager's round, comes to: the events to commit, and what to tell whoever asked. */
public record Decision(List<Event> events, Answer answer) {
    public static Decision of(List<Event> events) {
        return new Decision(events, Answer.DONE);
    }

    public static Decision refused(Refusal.Code code, String detail) {
        return refused(Refusal.of(code, detail));
    }

    public static Decision refused(Refusal why) {
        return new Decision(List.of(), Answer.refused(why));
    }
}
