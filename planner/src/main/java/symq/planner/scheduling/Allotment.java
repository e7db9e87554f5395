package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.TaskHosts;
import symq.model.outcome.Cause;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.state.DemandKey;
import symq.model.state.State;
import symq.model.state.Tenant;
import symq.planner.components.ComponentPlacer;
import symq.planner.placement.Room;
import symq.planner.preemption.Prospect;
import symq.planner.rules.Gates;
import symq.planner.rules.PreemptionRules;
import symq.planner.rules.Verdict;

/** What one plan has given out so far, and what is left. */
final class Allotment {
    private final State state;
    private final Instant now;
    private final Gates gates;
    private final Room room;
    private final SharedPools pools;
    private final Predictor predictor;
    private final PreemptionRules rules;
    private final Prospect prospect;
    private final List<Tenant> planned = new ArrayList<>();
    private @Nullable List<Slice> lent;
    private @Nullable Room idle;
    private @Nullable ComponentPlacer components;

    Allotment(State state, Instant now, PreemptionRules rules) {
        this.state = state;
        this.now = now;
        this.rules = rules;
        gates = new Gates(state, now);
        prospect = new Prospect(state, now, rules, planned);
        room = Room.now(state);
        pools = new SharedPools(state, now);
        predictor = new Predictor(state.usageHistory());
    }

    State state() {
        return state;
    }

    Instant now() {
        return now;
    }

    Gates gates() {
        return gates;
    }

    Room room() {
        return room;
    }

    SharedPools pools() {
        return pools;
    }

    Predictor predictor() {
        return predictor;
    }

    PreemptionRules rules() {
        return rules;
    }

    Prospect prospect() {
        return prospect;
    }

    /** Those that the plan has given a place, kept up to date. */
    List<Tenant> planned() {
        return planned;
    }

    /** Counts the job as running there from now on, and returns its tenants. */
    List<Tenant> give(Job job, DemandKey key, List<Slice> slices) {
        Job holder = Gates.holding(job, slices);
        room.take(job.spec().resources(), slices);
        gates.started(holder);
        if (components != null) {
            components.started(job, slices);
        }
        List<Tenant> tenants = Tenant.of(job, slices, now);
        planned.addAll(tenants);
        pools.take(holder, key, tenants.getFirst());
        return tenants;
    }

    List<Slice> lentProcessors() {
        if (lent == null) {
            lent = state.jobsLending().stream()
                    .flatMap(job -> requireNonNull(job.attempt()).slices().stream())
                    .map(Slice::onlyProcessors)
                    .toList();
        }
        return lent;
    }

    /** Keeps its own processors for a job that has lent them out, for as long as it has still to run. */
    void keepProcessorsFor(Job lender) {
        Attempt attempt = requireNonNull(lender.attempt());
        List<Slice> processors =
                attempt.slices().stream().map(Slice::onlyProcessors).toList();
        room.take(lender.spec().resources(), processors);
        planned.addAll(Tenant.of(lender, processors, now.minus(attempt.heldFor(now))));
    }

    /** A job avoids the hosts on which it has failed, if it could run without them, and else the latest of them. */
    Candidate candidateOf(Job job, DemandKey key, Verdict.Open open) {
        var candidate =
                new Candidate(job, open::allows, _ -> true, open.withheld(), key.alone() == null ? null : components());
        if (job.id().isTask()) {
            candidate = offFailingHosts(candidate, state.job(job.id().array()).orElseThrow());
        }
        if (job.attempts() == 0 || key.failedOn().isEmpty()) {
            return candidate;
        }
        Candidate wary = candidate.avoiding(key.failedOn());
        if (wary.fits(idle())) {
            return wary;
        }
        if (job.setbacks().getLast().cause() instanceof Cause.Retried last) {
            Candidate elsewhere = candidate.avoiding(Set.of(last.host()));
            if (elsewhere.fits(idle())) {
                return elsewhere;
            }
        }
        return candidate;
    }

    /** With no sign yet that the array's tasks do better elsewhere, one goes there only if it need not wait for that. */
    private Candidate offFailingHosts(Candidate task, Job array) {
        Set<String> suspects = array.failedOn();
        if (suspects.isEmpty()) {
            return task;
        }
        Candidate wary = task.avoiding(suspects);
        boolean triedElsewhere = planned.stream()
                .anyMatch(tenant ->
                        tenant.job().id().number() == array.id().number() && !suspects.contains(tenant.host()));
        return triedElsewhere || wary.fits(room)
                ? wary
                : task.avoiding(state.hostsBarredTo(array).stream()
                        .map(TaskHosts.Streak::host)
                        .collect(Collectors.toSet()));
    }

    /** For booking this job, which need not wait for those that give way to it. */
    RunTimes times(boolean firm, Job job) {
        long tier = rules.tierOf(job);
        Amounts needed = job.spec().resources().total().with(Amounts.PROCESSORS, 0);
        return new RunTimes(
                firm,
                Predictor.seconds(now),
                predictor,
                !displaces(job)
                        ? _ -> false
                        : tenant -> switch (rules.mannerOf(tenant.job(), tier)) {
                            case null -> false;
                            case REQUEUE -> true;
                            // Near a reservation it may not be suspended after all.
                            case SUSPEND ->
                                tenant.amounts().named(needed).none()
                                        && (needed.gpus() == 0 || tenant.gpus() == 0)
                                        && state.agenda().reservations().isEmpty();
                        });
    }

    Booking book(Candidate candidate, boolean firm) {
        return new Booking(candidate, times(firm, candidate.job()), state, planned);
    }

    /** Whether any job might give way to this one. */
    boolean displaces(Job job) {
        return rules.mayApplyTo(rules.tierOf(job)) && isOfKindThatDisplaces(job);
    }

    /** A reservation's job has a place of its own, and a component a placer. */
    boolean isOfKindThatDisplaces(Job job) {
        return state.agenda().behind(job.queue()).isEmpty()
                && state.applicationOf(job.id()).isEmpty();
    }

    Room idle() {
        if (idle == null) {
            idle = Room.idle(state);
        }
        return idle;
    }

    private ComponentPlacer components() {
        if (components == null) {
            double seconds = Predictor.seconds(now);
            components = new ComponentPlacer(state, now, tenant -> predictor.endOf(tenant, seconds, 1) - seconds);
        }
        return components;
    }
}
