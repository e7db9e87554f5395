package symq.planner.admission;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.calendar.Timeline;
import symq.model.Event;
import symq.model.State;
import symq.model.User;
import symq.model.request.Decision;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.site.ForcedMode;
import symq.model.site.Mode;
import symq.model.site.QueueSpec;
import symq.model.site.Site;

/** Requests as the site's access lists, modes and budgets see them. */
final class SiteRules {
    private SiteRules() {}

    /** Why the queue takes no job of this user. */
    static Optional<Refusal> barring(Site site, User owner, QueueSpec queue) {
        if (queue.takesJobs() && queue.admits(owner, site)) {
            return Optional.empty();
        }
        List<String> open = site.usableQueues().stream()
                .filter(other -> other.takesJobs() && other.admits(owner, site))
                .map(QueueSpec::name)
                .toList();
        String remedy = open.isEmpty() ? "ask an operator" : "use -q with one of: " + String.join(", ", open);
        return Optional.of(
                queue.takesJobs()
                        ? Refusal.of(
                                Refusal.Code.UNAUTHORIZED,
                                "%s is not among the users or groups of queue %s; %s"
                                        .formatted(owner.name(), queue.name(), remedy))
                        : Refusal.of(
                                Refusal.Code.QUEUE_DISABLED,
                                "queue %s takes no new jobs; %s".formatted(queue.name(), remedy)));
    }

    static Decision force(State state, User sender, Request.ForceMode request) {
        String name = request.mode();
        if (name == null) {
            return Decision.of(
                    state.forcedMode().isEmpty() ? List.of() : List.of(new Event.ModeForced(null, sender.name())));
        }
        if (state.site().mode(name).isEmpty()) {
            String known = Stream.concat(state.site().modes().stream(), Stream.of(Mode.DEFAULT))
                    .map(Mode::name)
                    .distinct()
                    .collect(Collectors.joining(", "));
            return Decision.refused(
                    Refusal.Code.ILLEGAL_VALUE,
                    "unknown mode %s; the modes are: %s".formatted(Submissions.brief(name), known));
        }
        Duration longest = Timeline.HORIZON.minusDays(1);
        if (!request.length().isPositive() || request.length().compareTo(longest) > 0) {
            return Decision.refused(
                    Refusal.Code.ILLEGAL_VALUE,
                    "a mode is forced for more than no time and at most " + longest.toDays() + " days");
        }
        var forced = new ForcedMode(name, state.time().plus(request.length()), sender.name());
        return Decision.of(List.of(new Event.ModeForced(forced, null)));
    }
}
