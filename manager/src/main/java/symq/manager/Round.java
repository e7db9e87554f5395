package symq.manager;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.request.Answer;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.request.Ticket;
import symq.model.state.Draft;
import symq.model.state.State;
import symq.model.text.Names;
import symq.planner.admission.Admission;
import symq.planner.admission.Timekeeper;
import symq.planner.attempts.HostNews;
import symq.planner.attempts.InferredEnds;
import symq.planner.scheduling.Plan;
import symq.planner.scheduling.Planner;

/**
 * All that one manager has gathered for one entry. {@link #decide} does no I/O, so it can be run again on a later state
 * when another committer wins.
 *
 * @param withdrawn what silent hosts are proven not to have started
 * @param neglected jobs on which any manager may act, because their steward has not
 * @param horizon how far the horizon may be advanced
 */
record Round(
        String manager,
        Predicate<String> stewards,
        List<HostNews> news,
        List<InferredEnds> withdrawn,
        List<Served> requests,
        Set<JobId> neglected,
        long horizon,
        Planner planner) {

    private static final Logger LOG = LoggerFactory.getLogger(Round.class);

    sealed interface Served {
        Ticket ticket();
    }

    record Prepared(Ticket ticket, Request request) implements Served {}

    record Unfit(Ticket ticket, List<Reason> why) implements Served {}

    /**
     * @param planned how many starts the plan has, whoever's they are
     * @param leftToOthers the jobs of the actions that are another manager's to commit
     * @param faults of ours, which were worked round
     */
    record Result(
            List<Event> events,
            int planned,
            Set<JobId> leftToOthers,
            @Nullable Instant nextChange,
            List<Throwable> faults) {
        /** Whether it has something to commit, and that only tells of jobs that have ended. */
        boolean hasOnlyEnds() {
            return !events.isEmpty()
                    && events.stream()
                            .allMatch(event -> event instanceof Event.PartEnded
                                    || event instanceof Event.Finished
                                    || event instanceof Event.HorizonAdvanced);
        }
    }

    /** Its starts and its news of jobs, which may be decided again and again. What is said of a host itself must be fresh. */
    Round routinePart(State state) {
        List<HostNews> ofJobs =
                news.stream().filter(item -> !item.changesHost(state)).toList();
        return new Round(manager, stewards, ofJobs, List.of(), List.of(), Set.of(), horizon, planner);
    }

    /** A fault of ours costs only the part that it strikes, so that requests, and with them deletions, are still served. */
    Result decide(State state) {
        var draft = new Draft(state);
        var faults = new ArrayList<Throwable>();
        news.forEach(item -> despite(faults, () -> item.addEventsTo(draft)));
        withdrawn.forEach(item -> despite(faults, () -> item.addEventsTo(draft)));
        requests.forEach(request -> serve(draft, request));
        despite(faults, () -> Timekeeper.addEventsTo(draft));
        Plan plan = plan(draft, faults);
        var leftToOthers = new HashSet<JobId>();
        for (Plan.Action action : plan.actions()) {
            if (stewards.test(action.host()) || neglected.contains(action.job())) {
                commit(draft, action, faults);
            } else {
                leftToOthers.add(action.job());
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
                Timekeeper.nextDue(draft.state(), plan.nextChange()),
                faults);
    }

    private Plan plan(Draft draft, List<Throwable> faults) {
        try {
            return planner.plan(draft.state(), draft.state().time());
        } catch (RuntimeException | StackOverflowError fault) {
            faults.add(fault);
            new FailingJobSearch(draft.state(), planner).find().ifPresent(job -> setAside(draft, job, fault));
            return new Plan(List.of(), null);
        }
    }

    private void commit(Draft draft, Plan.Action action, List<Throwable> faults) {
        try {
            draft.addAll(action.events(draft.state(), manager));
        } catch (RuntimeException fault) {
            faults.add(fault);
            despite(faults, () -> setAside(draft, action.job(), fault));
        }
    }

    private void setAside(Draft draft, JobId job, Throwable fault) {
        String reason = "the planner failed on it (%s); please report this, with the daemon's log of %s"
                .formatted(Names.brief(fault.toString()), manager);
        draft.addAll(FailingJobSearch.setAside(draft.state(), job, reason));
    }

    private static void despite(List<Throwable> faults, Runnable part) {
        try {
            part.run();
        } catch (RuntimeException | StackOverflowError fault) {
            faults.add(fault);
        }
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
            var refusal = Refusal.of(Reason.of(Rule.UNDECIDABLE));
            draft.add(new Event.Answered(served.ticket(), Answer.refused(refusal)));
        }
    }
}
