package symq.planner.admission;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import symq.calendar.Cron;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.User;
import symq.model.agenda.Firing;
import symq.model.agenda.Series;
import symq.model.event.Event;
import symq.model.job.Job;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.outcome.Cause;
import symq.model.outcome.Outcome;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.state.Decision;
import symq.model.state.Draft;
import symq.model.state.State;

/**
 * Turns a recurring job into ordinary ones. The ledger says which firing is due next, and takes one answer to it, so
 * neither the number of managers nor their clocks can repeat a firing.
 */
final class Firings {
    private Firings() {}

    /** Beyond those against any job. */
    static List<Reason> objections(State state, User sender, JobKind.Recurring recurring) {
        var objections = new ArrayList<Reason>();
        if (countOf(state, sender) >= Limits.RECURRING_JOBS_PER_USER) {
            objections.add(Reason.of(Rule.TOO_MANY_RECURRING));
        }
        try {
            if (firingAfter(state, recurring, state.time()).isEmpty()) {
                objections.add(Reason.of(Rule.NO_FIRING_LEFT));
            }
        } catch (IllegalArgumentException malformed) {
            objections.add(new Reason.Reported(Reason.Reporter.CRON, String.valueOf(malformed.getMessage())));
        }
        return objections;
    }

    static Event first(State state, JobId template, JobKind.Recurring recurring) {
        return new Event.FiringPlanned(
                template, firingAfter(state, recurring, state.time()).orElseThrow());
    }

    /** Makes or skips the firing that is due, if one is. Firings that were missed since then go with it. */
    static void advance(Draft draft, Series series) {
        State state = draft.state();
        Job template = templateOf(state, series);
        if (isHeld(state, series)) {
            return;
        }
        if (series.next().isAfter(state.time())) {
            if (!Objects.equals(series.timezone(), state.site().timezone())) {
                plan(
                        draft,
                        template,
                        Collections.max(List.of(state.time(), requireNonNullElse(series.fired(), Instant.MIN))));
            }
        } else if (template.modified().isAfter(series.next())) {
            // Only a change of holds touches a template, so this is when it was released.
            draft.add(fired(series, new Firing.Held()));
            plan(draft, template, template.modified());
        } else {
            draft.addAll(fire(state, series, template));
            plan(draft, template, state.time());
        }
    }

    static boolean isHeld(State state, Series series) {
        return !templateOf(state, series).holds().isEmpty();
    }

    private static List<Event> fire(State state, Series series, Job template) {
        JobId latest = series.latest();
        if (latest != null && state.job(latest).isPresent()) {
            return List.of(fired(series, new Firing.Overlapped(latest)));
        }
        JobSpec spec = template.spec()
                .withKind(JobKind.SINGLE)
                .withDemand(its -> its.queues = SiteCheck.remaining(state, its.queues));
        var copy = new Request.Submit(spec, false, template.payload(), List.of());
        Decision decision = Submissions.decide(state, template.owner(), copy);
        JobId made = decision.answer().job();
        if (made == null) {
            Refusal refusal = decision.answer().refusals().getFirst();
            return List.of(fired(series, new Firing.Refused(refusal.reason())));
        }
        var events = new ArrayList<>(decision.events());
        events.add(fired(series, new Firing.Made(made)));
        return events;
    }

    private static Event fired(Series series, Firing firing) {
        return new Event.Fired(series.template(), series.next(), firing);
    }

    private static void plan(Draft draft, Job template, Instant after) {
        draft.add(firingAfter(draft.state(), (JobKind.Recurring) template.kind(), after)
                .<Event>map(next -> new Event.FiringPlanned(template.id(), next))
                .orElseGet(() -> new Event.Finished(template.id(), Outcome.notRun(new Cause.NoFiringLeft()))));
    }

    private static Optional<Instant> firingAfter(State state, JobKind.Recurring recurring, Instant after) {
        return Cron.parse(recurring.cron()).next(after, state.site().zone());
    }

    private static Job templateOf(State state, Series series) {
        return state.job(series.template()).orElseThrow();
    }

    private static long countOf(State state, User user) {
        return state.agenda().series().stream()
                .filter(series -> templateOf(state, series).owner().uid() == user.uid())
                .count();
    }
}
