package symq.planner.rules;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import symq.model.agenda.Reservation;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.request.Reason;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.state.State;
import symq.planner.placement.Footprint;

/**
 * What the site's rules say of a running job whose walltime has been lengthened.
 *
 * @param state in which it has been
 */
public record LongerRun(State state, Job job) {
    /** Empty if it could have been started, where it is, with this walltime. */
    public Optional<Reason> objection() {
        return ofReservations().or(this::ofModes).or(this::ofBudgets);
    }

    private Optional<Reason> ofReservations() {
        Instant end = attempt()
                .countedStart()
                .plus(requireNonNull(job.spec().resources().walltime()));
        Reservation home = state.agenda().behind(job.queue()).orElse(null);
        if (home != null && end.isAfter(home.end())) {
            return Optional.of(new Reason.Blocked(Reason.Obstacle.LONGER_OUTLASTS_RESERVATION, home.id()));
        }
        var met = new ArrayList<Reservation>();
        for (Reservation other : state.agenda().during(state.time(), end)) {
            if (!other.equals(home)) {
                met.add(other);
                if (!Footprint.leavesInPlace(state, job, met) || (home == null && !leavesSiteWide(met))) {
                    return Optional.of(new Reason.Blocked(Reason.Obstacle.LONGER_MEETS_RESERVATION, other.id()));
                }
            }
        }
        return Optional.empty();
    }

    /** Taking every job outside a reservation to be still there. */
    private boolean leavesSiteWide(List<Reservation> met) {
        Amounts reserved =
                Reservation.mostHeldBy(met).named(job.spec().resources().siteWide());
        return reserved.none()
                || state.jobsUnderWay().stream()
                        .filter(other -> state.agenda().behind(other.queue()).isEmpty())
                        .map(other -> other.spec().resources().siteWide().named(reserved))
                        .reduce(reserved, Amounts::plus)
                        .fitsIn(state.site().catalog().siteWide());
    }

    private Optional<Reason> ofModes() {
        if (state.site().modes().isEmpty()) {
            return Optional.empty();
        }
        var rules = new PreemptionRules(state);
        var applicant = ModeCheck.Applicant.of(
                rules, job.queue(), job.spec(), Vacating.concerns(state.site()) ? rules.mannerOf(job) : null);
        return switch (new ModeCheck(state, new Modes(state).of(job.owner()), applicant)
                .startingAt(attempt().countedStart())) {
            case ModeCheck.Barred barred -> Optional.of(new Reason.Barred(barred.rule()));
            case ModeCheck.Clear(var fields) ->
                attempt().slices().stream()
                        .map(Slice::field)
                        .filter(field -> !fields.isEmpty() && !fields.contains(field))
                        .findFirst()
                        .map(field -> new Reason.Blocked(Reason.Obstacle.LONGER_IN_CLOSED_FIELD, field));
        };
    }

    private Optional<Reason> ofBudgets() {
        return new BudgetGate(state, state.time())
                .overdrawnBy(job)
                .map(budget -> new Reason.Blocked(
                        Reason.Obstacle.LONGER_OVER_BUDGET, budget.account().name()));
    }

    private Attempt attempt() {
        return requireNonNull(job.attempt());
    }
}
