package symq.planner.admission;

import java.util.Collection;
import java.util.List;
import symq.model.Limits;
import symq.model.request.Answer;
import symq.model.request.Reason;
import symq.model.request.Rule;
import symq.model.site.Host;
import symq.model.state.Decision;
import symq.model.state.State;
import symq.model.text.Spelling;

/** Makes the reasons and the refusals that several kinds of request share. */
final class Reasons {
    private static final int MOST_CHOICES = 100;

    private Reasons() {}

    static Decision refuse(Rule rule) {
        return refuse(Reason.of(rule));
    }

    static Decision refuse(Reason.Obstacle obstacle, String name) {
        return refuse(new Reason.Blocked(obstacle, name));
    }

    static Decision refuse(Reason reason) {
        return refuse(List.of(reason));
    }

    static Decision refuse(List<Reason> reasons) {
        return new Decision(
                List.of(),
                Answer.refused(
                        reasons.stream().distinct().limit(Limits.REFUSALS_KEPT).toList()));
    }

    static Reason unknown(Reason.Noun noun, String name, Collection<String> known) {
        boolean listed = noun != Reason.Noun.HOST && known.size() <= MOST_CHOICES;
        return new Reason.Unknown(
                noun,
                brief(name),
                listed ? List.copyOf(known) : List.of(),
                Spelling.nearest(name, known).orElse(null));
    }

    static Reason unknownHost(State state, String name) {
        return state.site().declares(name)
                ? new Reason.Blocked(Reason.Obstacle.HOST_NEVER_STARTED, name)
                : unknown(
                        Reason.Noun.HOST,
                        name,
                        state.hosts().stream().map(Host::name).toList());
    }

    /** Text from a request, cut to a length that is fit for an answer. */
    private static String brief(String text) {
        return text.length() <= Limits.LABEL_CHARS ? text : text.substring(0, Limits.LABEL_CHARS) + "...";
    }
}
