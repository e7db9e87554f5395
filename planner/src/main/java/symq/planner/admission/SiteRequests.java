package symq.planner.admission;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import symq.calendar.Timeline;
import symq.model.Limits;
import symq.model.User;
import symq.model.event.Event;
import symq.model.request.Reason;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.site.ForcedMode;
import symq.model.site.Mode;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.model.state.Decision;
import symq.model.state.State;

/** Decides an operator's request for a new site, or to force a mode. */
final class SiteRequests {
    private SiteRequests() {}

    static Decision apply(State state, User sender, Request.ApplySite request) {
        Site site = request.site();
        String command = request.command();
        if (request.base() != null && !request.base().equals(state.site())) {
            return Reasons.refuse(Rule.SITE_CHANGED);
        }
        if (command != null && command.length() > Limits.COMMENT_CHARS) {
            return Reasons.refuse(Rule.COMMAND_TOO_LONG);
        }
        Optional<String> busy = command == null ? Optional.empty() : queueInUseThatGoes(state, site);
        if (busy.isPresent()) {
            return Reasons.refuse(Reason.Obstacle.QUEUE_HAS_JOBS, busy.get());
        }
        if (!site.name().equals(state.site().name()) && !state.jobs().isEmpty()) {
            return Reasons.refuse(Reason.Obstacle.SITE_HAS_JOBS, state.site().name());
        }
        // A file that only repeats the console's changes still takes them over.
        boolean same = site.equals(state.site())
                && (command != null || state.amendments().isEmpty());
        return Decision.of(
                same
                        ? List.of()
                        : Stream.concat(
                                        Stream.of(new Event.SiteApplied(site, sender.name(), command)),
                                        movesToRenamedQueues(state, site, sender))
                                .toList());
    }

    /** Jobs follow a queue that keeps its old name as an alias. */
    private static Stream<Event> movesToRenamedQueues(State state, Site site, User sender) {
        Map<String, String> renamed = new HashMap<>();
        for (QueueSpec queue : state.site().usableQueues()) {
            site.queueOrAlias(queue.name())
                    .map(QueueSpec::name)
                    .filter(name -> !name.equals(queue.name()))
                    .ifPresent(name -> renamed.put(queue.name(), name));
        }
        return renamed.isEmpty()
                ? Stream.empty()
                : state.jobs().stream()
                        .filter(job -> job.demand().queues().stream().anyMatch(renamed::containsKey))
                        .map(job -> new Event.Altered(
                                job.id(),
                                job.spec()
                                        .withDemand(its -> its.queues = its.queues.stream()
                                                .map(name -> renamed.getOrDefault(name, name))
                                                .distinct()
                                                .toList()),
                                null,
                                sender.name()));
    }

    private static Optional<String> queueInUseThatGoes(State state, Site site) {
        return state.site().usableQueues().stream()
                .map(QueueSpec::name)
                .filter(name -> site.queue(name).isEmpty())
                .filter(name -> state.jobs().stream()
                        .anyMatch(job -> job.demand().queues().contains(name)))
                .findFirst();
    }

    static Decision force(State state, User sender, Request.ForceMode request) {
        String name = request.mode();
        if (name == null) {
            return Decision.of(
                    state.forcedMode().isEmpty() ? List.of() : List.of(new Event.ModeForced(null, sender.name())));
        }
        if (state.site().mode(name).isEmpty()) {
            List<String> known = Stream.concat(state.site().modes().stream(), Stream.of(Mode.DEFAULT))
                    .map(Mode::name)
                    .distinct()
                    .toList();
            return Reasons.refuse(Reasons.unknown(Reason.Noun.MODE, name, known));
        }
        Duration longest = Timeline.HORIZON.minusDays(1);
        if (!request.length().isPositive() || request.length().compareTo(longest) > 0) {
            return Reasons.refuse(new Reason.ForcedTooLong(longest.toDays()));
        }
        var forced = new ForcedMode(name, state.time().plus(request.length()), sender.name());
        return Decision.of(List.of(new Event.ModeForced(forced, null)));
    }
}
