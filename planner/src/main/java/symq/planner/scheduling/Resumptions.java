package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Preemption;
import symq.model.outcome.MadeWayFor;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.state.Tenant;
import symq.planner.rules.Vacating;

/**
 * Gives suspended jobs their processors back. Such a job comes first at its tier, so only jobs that it would give way to can
 * keep it waiting. It resumes even while those wait, since to suspend it again costs nothing.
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
                boolean free = attempt.slices().stream()
                        .noneMatch(slice -> Stream.concat(
                                        allotment.state().tenantsOn(slice.host()).stream(),
                                        planned.getOrDefault(slice.host(), List.of()).stream())
                                .anyMatch(other -> isInTheWay(other, job, slice)));
                if (free) {
                    actions.add(new Plan.Resume(attempt.id(), attempt.primary().host()));
                }
                allotment.keepProcessorsFor(job);
            }
        }
        return actions;
    }

    private boolean mayGoOn(Job job, Attempt attempt) {
        if (attempt.ending() || attempt.stranded()) {
            return false;
        }
        boolean occasionOver = switch (requireNonNull(attempt.preemption()).occasion()) {
            case MadeWayFor.Job _ -> true;
            case MadeWayFor.Mode _ -> vacating.isAdmitted(job);
            case MadeWayFor.Drain drain ->
                allotment.state().host(drain.host()).orElseThrow().offline() == null;
        };
        return occasionOver && vacating.modeToLeaveFor(job, Preemption.Manner.SUSPEND) == null;
    }

    /** By the slices alone, as fields may have been redrawn since. */
    private static boolean isInTheWay(Tenant other, Job job, Slice slice) {
        if (other.standing() == Tenant.Standing.LENDS) {
            return false;
        }
        return takesWholeHosts(job)
                || takesWholeHosts(other.job())
                || other.slices().stream()
                        .anyMatch(held -> !Collections.disjoint(held.processors(), slice.processors())
                                || ((held.whole() || slice.whole())
                                        && held.field().equals(slice.field())));
    }

    private static boolean takesWholeHosts(Job job) {
        return job.spec().resources().sharing() == Resources.Sharing.EXCLHOST;
    }
}
