package symq.planner.scheduling;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import symq.model.JobId;
import symq.model.job.Job;
import symq.model.job.Preemption;
import symq.model.resource.Slice;
import symq.model.state.DemandKey;
import symq.planner.placement.ExclusiveShare;
import symq.planner.placement.Room;
import symq.planner.preemption.Need;
import symq.planner.preemption.VictimSearch;
import symq.planner.rules.Gates;

/** What one job needs of the fields and the shared pools, as a search for victims asks it. */
final class JobsNeed implements Need {
    private final Allotment allotment;
    private final Candidate candidate;
    private final DemandKey key;
    private final List<Shared> shared;

    /** Whether the limits go by where it is placed, as they do for a job that takes fields whole. */
    private final boolean countedByPlace;

    /** @param holder the job as limits count it */
    JobsNeed(Allotment allotment, Candidate candidate, Job holder, DemandKey key) {
        this.allotment = allotment;
        this.candidate = candidate;
        this.key = key;
        shared = allotment.pools().lackingWithout(holder, key, allotment.prospect()::isLeaving);
        countedByPlace = allotment.gates().countHoldings() && ExclusiveShare.appliesTo(candidate.request());
    }

    @Override
    public boolean fits(Room room) {
        return countedByPlace ? place(room).isPresent() : candidate.fits(room);
    }

    @Override
    public Optional<List<Slice>> place(Room room) {
        long tier = allotment.rules().tierOf(candidate.job());
        return candidate
                .place(room)
                .map(slices -> ExclusiveShare.of(allotment.state().machine(), candidate.request(), slices))
                .filter(slices -> !countedByPlace
                        || isWithinLimits(
                                slices, job -> allotment.rules().mannerOf(job, tier) == Preemption.Manner.REQUEUE));
    }

    @Override
    public boolean hasFree(List<Slice> slices, Room room) {
        return candidate.hasFree(slices, room);
    }

    @Override
    public List<Shared> shared() {
        return shared;
    }

    /** The search counts what each victim gives back. This asks the pools themselves, which know of reservations too. */
    boolean isMetBy(VictimSearch.Choice choice) {
        Set<JobId> requeued = choice.victims().stream()
                .filter(victim -> victim.manner() == Preemption.Manner.REQUEUE)
                .map(victim -> victim.job().id())
                .collect(Collectors.toSet());
        return isWithinLimits(choice.slices(), job -> requeued.contains(job.id()));
    }

    private boolean isWithinLimits(List<Slice> slices, Predicate<Job> gone) {
        Job holder = Gates.holding(candidate.job(), slices);
        return allotment.gates().objectionToHolding(holder) == null
                && allotment
                        .pools()
                        .lackingWithout(
                                holder,
                                key,
                                tenant -> allotment.prospect().isLeaving(tenant) || gone.test(tenant.job()))
                        .isEmpty();
    }
}
