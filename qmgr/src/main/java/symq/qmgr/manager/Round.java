package symq.qmgr.manager;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.model.Draft;
import symq.model.Event;
import symq.model.State;
import symq.model.job.JobId;
import symq.model.request.Answer;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.request.Ticket;
import symq.planner.admission.Admission;
import symq.planner.admission.HostNews;
import symq.planner.admission.Timekeeper;
import symq.planner.scheduling.Plan;
import symq.planner.scheduling.Planner;

/**
 * All that one manager has gathered for one entry. {@link #decide} does no I/O, so it can be run again on a later state
 * when another committer wins.
 *
 * @param neglected jobs that any manager may start, because their steward has not
 * @param horizon how far the horizon may be advanced
 */
record Round(
        String manager,
        Predicate<String> stewards,
        List<HostNews> news,
        List<Served> requests,
        Set<JobId> neglected,
        long horizon,
        Planner planner) {

    private static final Logger LOG = LoggerFactory.getLogger(Round.class);

    sealed interface Served {
        Ticket ticket();
    }

    record Prepared(Ticket ticket, Request request) implements Served {}

    record Unfit(Ticket ticket, Refusal why) implements Served {}

    /**
     * @param planned how many starts the plan has, whoever's they are
     * @param leftToOthers those that are another manager's to commit
     */
    record Result(
            List<Event> events,
            int planned,
            Set<JobId> leftToOthers,
            @Nullable Instant nextChange) {}

    Result decide(State state) {
        var draft = new Draft(state);
        news.forEach(item -> item.addEventsTo(draft));
        requests.forEach(request -> serve(draft, request));

        Timekeeper.addEventsTo(draft);
        Plan plan = planner.plan(draft.state(), state.time());
        var leftToOthers = new HashSet<JobId>();
        for (Plan.Start start : plan.starts()) {
            if (stewards.test(start.slices().getFirst().host()) || neglected.contains(start.job())) {
                draft.addAll(start.events(draft.state(), manager));
            } else {
                leftToOthers.add(start.job());
            }
        }
        // Never worth an entry of its own, or an idle spool would grow.
        if (horizon > state.horizon() && !draft.events().isEmpty()) {
            draft.add(new Event.HorizonAdvanced(horizon));
        }
        return new Result(
                draft.events(),
                plan.starts().size(),
                leftToOthers,
                Timekeeper.nextDue(draft.state(), plan.nextChange()));
    }

    /** One request that trips a fault of ours must not stop every manager for good. */
    private static void serve(Draft draft, Served served) {
        try {
            draft.addAll(
                    switch (served) {
                        case Prepared(var ticket, var request) -> Admission.serve(draft.state(), ticket, request);
                        case Unfit(var ticket, var why) -> Admission.refuse(draft.state(), ticket, why);
                    });
        } catch (RuntimeException fault) {
            LOG.error("cannot decide request {}", served.ticket().id(), fault);
            var refusal = Refusal.of(Refusal.Code.ILLEGAL_VALUE, "the manager could not decide it; see its log");
            draft.add(new Event.Answered(served.ticket(), Answer.refused(refusal)));
        }
    }
}
