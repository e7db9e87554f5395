package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.JobId;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Preemption;
import symq.model.outcome.MadeWayFor;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.state.Tenant;
import symq.planner.rules.PreemptionRules;
import symq.planner.rules.Vacating;

/**
 * Gives suspended jobs their processors back. Such a job comes first at its tier, so only jobs that it would give way to can
 * keep it waiting. It resumes even while those wait, since to suspend it again costs nothing. A job of a lower tier
 * that has had its processors meanwhile, as it may under a mode or a drain, makes way for it if it can.
 */
final class Resumptions {
    private final Allotment allotment;
    private final Vacating vacating;
    private final Deque<Job> lenders;

    Resumptions(Allotment allotment, Vacating vacating) {
        this.allotment = allotment;
        this.vacating = vacating;
        lenders = allotment.state().jobsLending().stream()
                .sorted(Comparator.comparingLong((Job job) -> allotment.rules().tierOf(job))
                        .reversed())
                .collect(Collectors.toCollection(ArrayDeque::new));
    }

    /** Serves those of at least this tier that have not been served. */
    List<Plan.Action> downTo(long tier) {
        var actions = new ArrayList<Plan.Action>();
        Map<String, List<Tenant>> planned = new HashMap<>();
        int seen = 0;
        while (!lenders.isEmpty() && allotment.rules().tierOf(lenders.getFirst()) >= tier) {
            Job job = lenders.removeFirst();
            Attempt attempt = requireNonNull(job.attempt());
            if (mayGoOn(job, attempt)) {
                for (; seen < allotment.planned().size(); seen++) {
                    Tenant tenant = allotment.planned().get(seen);
                    planned.computeIfAbsent(tenant.host(), _ -> new ArrayList<>())
                            .add(tenant);
                }
                List<Tenant> inTheWay = attempt.slices().stream()
                        .flatMap(slice -> Stream.concat(
                                        allotment.state().tenantsOn(slice.host()).stream(),
                                        planned.getOrDefault(slice.host(), List.of()).stream())
                                .filter(other -> isInTheWay(other, job, slice)))
                        .toList();
                if (inTheWay.isEmpty()) {
                    actions.add(new Plan.Resume(attempt.id(), attempt.primary().host()));
                } else {
                    actions.addAll(sendAway(inTheWay, job));
                }
                allotment.keepProcessorsFor(job);
            }
        }
        return actions;
    }

    /** None unless all will go. */
    private List<Plan.Preempt> sendAway(List<Tenant> inTheWay, Job lender) {
        PreemptionRules rules = allotment.rules();
        var victims = new LinkedHashMap<JobId, Plan.Preempt>();
        for (Tenant tenant : inTheWay) {
            if (allotment.prospect().isLeaving(tenant)) {
                continue;
            }
            Job other = tenant.job();
            Attempt attempt = other.attempt();
            Preemption.Manner manner = rules.mannerOf(other, rules.tierOf(lender));
            if (manner == null || attempt == null || !PreemptionRules.isInPlace(attempt) || !rules.isHeard(attempt)) {
                return List.of();
            }
            victims.put(
                    other.id(),
                    Plan.Preempt.of(other, new MadeWayFor.Job(lender.id(), lender.number()), manner, rules));
        }
        return List.copyOf(victims.values());
    }

    /** With no walltime, nobody can tell which reservations it will meet. */
    private boolean wouldRunIntoReservation(Job job, Attempt attempt) {
        Instant now = allotment.now();
        Duration walltime = job.spec().resources().walltime();
        Instant end = walltime == null ? now : now.plus(walltime).minus(attempt.heldFor(now));
        return allotment.state().agenda().reservations().stream()
                .filter(reservation -> reservation.covers(now) || reservation.overlaps(now, end))
                .anyMatch(reservation -> attempt.slices().stream()
                        .anyMatch(slice -> reservation.hosts().contains(slice.host())
                                || reservation.slices().stream()
                                        .anyMatch(held -> held.host().equals(slice.host()) && contend(held, slice))));
    }

    private boolean mayGoOn(Job job, Attempt attempt) {
        if (attempt.ending() || attempt.stranded()) {
            return false;
        }
        boolean occasionOver = switch (requireNonNull(attempt.preemption()).occasion()) {
            case MadeWayFor.Job _ -> true;
            case MadeWayFor.Mode _ -> vacating.isAdmitted(job);
            case MadeWayFor.Drain _ ->
                attempt.parts().stream()
                        .allMatch(part -> allotment
                                        .state()
                                        .host(part.host())
                                        .orElseThrow()
                                        .offline()
                                == null);
        };
        return occasionOver
                && !wouldRunIntoReservation(job, attempt)
                && vacating.modeToLeaveFor(job, Preemption.Manner.SUSPEND) == null;
    }

    /** By the slices alone, as fields may have been redrawn since. */
    private static boolean isInTheWay(Tenant other, Job job, Slice slice) {
        if (other.standing() == Tenant.Standing.LENDS) {
            return false;
        }
        return takesWholeHosts(job)
                || takesWholeHosts(other.job())
                || other.slices().stream().anyMatch(held -> contend(held, slice));
    }

    /** Of two slices on one host. */
    private static boolean contend(Slice one, Slice other) {
        return !Collections.disjoint(one.processors(), other.processors())
                || ((one.whole() || other.whole()) && one.field().equals(other.field()));
    }

    private static boolean takesWholeHosts(Job job) {
        return job.spec().resources().sharing() == Resources.Sharing.EXCLHOST;
    }
}
