package symq.planner.scheduling;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.job.ArraySpec;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.KeptRoom;
import symq.model.resource.Slice;
import symq.model.site.Host;
import symq.model.state.DemandKey;
import symq.model.state.State;
import symq.planner.placement.ExclusiveShare;
import symq.planner.preemption.Prospect;
import symq.planner.rules.Gates;
import symq.planner.rules.Verdict;

/** Settles the rooms that earlier plans have had cleared, before anything else is given out. Each is taken up, kept on or released. */
final class KeptRooms {
    private record Claimant(KeptRoom room, Candidate candidate, DemandKey key) {
        Job holder() {
            return Gates.holding(candidate.job(), room.slices());
        }
    }

    private final Allotment allotment;
    private final State state;
    private final Set<JobId> started = new HashSet<>();
    private final Map<JobId, Claimant> waiting = new HashMap<>();
    private final Set<JobId> dueTasks = new HashSet<>();

    KeptRooms(Allotment allotment) {
        this.allotment = allotment;
        state = allotment.state();
    }

    List<Plan.Action> settle(SchedulingPolicy policy, PlanNotes notes) {
        var actions = new ArrayList<Plan.Action>();
        var unready = new ArrayList<KeptRoom>();
        for (KeptRoom room : state.keptRooms().values()) {
            Claimant claimant = claimantOf(room);
            if (claimant != null && isClear(claimant)) {
                give(claimant, policy);
                started.add(room.job());
                actions.add(new Plan.Start(room.job(), room.queue(), room.slices(), Plan.Turn.NONE));
                notes.starting(claimant.candidate().job());
            } else {
                unready.add(room);
            }
        }
        for (KeptRoom room : unready) {
            if (!keep(room, policy, notes)) {
                String host = room.slices().getFirst().host();
                actions.add(new Plan.ReleaseRoom(room.job(), host));
                KeptRoom passedOn = forEarlierTask(room);
                if (passedOn != null && keep(passedOn, policy, notes)) {
                    actions.add(new Plan.MakeRoom(passedOn, List.of(), Plan.Turn.NONE, host));
                }
            }
        }
        return actions;
    }

    private boolean keep(KeptRoom room, SchedulingPolicy policy, PlanNotes notes) {
        Claimant claimant = claimantOf(room);
        if (claimant == null || !(willBeClear(claimant) || awaitsHost(room))) {
            return false;
        }
        give(claimant, policy);
        waiting.put(room.job(), claimant);
        notes.roomKept(claimant.candidate().job(), room);
        return true;
    }

    /** One that has come due meanwhile takes the turn of an array that runs only so many at once, and the room goes with the turn. */
    private @Nullable KeptRoom forEarlierTask(KeptRoom room) {
        if (state.jobOrTask(room.job()).filter(task -> !isDue(task)).isEmpty()) {
            return null;
        }
        return state.job(room.job().array()).filter(array -> array.kind() instanceof ArraySpec).stream()
                .flatMap(array -> state.startable(array, state.keptRooms().size()).stream())
                .map(Job::id)
                .filter(task ->
                        task.index() < room.job().index() && !state.keptRooms().containsKey(task) && !isKeptFor(task))
                .findFirst()
                .map(task -> new KeptRoom(task, room.queue(), room.slices(), room.displaced(), room.clearBy()))
                .orElse(null);
    }

    private void give(Claimant claimant, SchedulingPolicy policy) {
        allotment
                .give(
                        claimant.candidate().job(),
                        claimant.key(),
                        claimant.room().slices())
                .forEach(policy::count);
    }

    /**
     * A job that room is kept for, if it lacks nothing else and so could start in other room. The limits count it already, but
     * would count an exclusive job as more in another place.
     */
    Optional<Candidate> freeToGoElsewhere(JobId job) {
        return Optional.ofNullable(waiting.get(job))
                .filter(claimant -> !(allotment.gates().countHoldings()
                        && ExclusiveShare.appliesTo(claimant.candidate().request())))
                .filter(claimant -> allotment.pools().drawsOf(claimant.holder()).stream()
                        .allMatch(draw -> draw.pool().free() >= draw.pool().reservedFrom(Double.POSITIVE_INFINITY)))
                .map(Claimant::candidate);
    }

    boolean hasStarted(JobId job) {
        return !started.isEmpty() && started.contains(job);
    }

    boolean isKeptFor(JobId job) {
        return !waiting.isEmpty() && waiting.containsKey(job);
    }

    /** Null if the rules no longer let the job start there. */
    private @Nullable Claimant claimantOf(KeptRoom room) {
        Job job = state.jobOrTask(room.job())
                .filter(each -> each.wantsStart()
                        && isDue(each)
                        && each.demand().queues().contains(room.queue()))
                .map(each -> Gates.inQueue(each, room.queue()))
                .orElse(null);
        if (job == null || !(allotment.gates().judge(job) instanceof Verdict.Open open)) {
            return null;
        }
        var claimant = new Claimant(
                room,
                new Candidate(job, open::allows, _ -> true, open.withheld(), null),
                DemandKey.of(job).whenDue());
        return state.machine().fieldsOf(room.slices()).stream().allMatch(claimant.candidate()::mayUse)
                        && allotment.gates().objectionToHolding(claimant.holder()) == null
                ? claimant
                : null;
    }

    /** An array may have been given a lower limit, or have had earlier tasks released. */
    private boolean isDue(Job job) {
        if (!job.id().isTask() || job.attempts() > 0) {
            return true;
        }
        Job array = state.job(job.id().array()).orElseThrow();
        // It is mostly among the first few.
        for (int asked = 16; !dueTasks.contains(job.id()); asked *= 4) {
            List<Job> next = state.startable(array, asked);
            next.forEach(task -> dueTasks.add(task.id()));
            if (next.size() < asked || next.getLast().id().index() >= job.id().index()) {
                break;
            }
        }
        return dueTasks.contains(job.id());
    }

    /** A daemon that is not heard is mostly about to be back, and its shepherds keep the grace without it. */
    private boolean awaitsHost(KeptRoom room) {
        Stream<String> ofVictims = room.displaced().stream()
                .flatMap(id -> state.job(id).map(Job::attempt).stream())
                .flatMap(attempt -> attempt.parts().stream().map(Attempt.Part::host));
        return allotment
                        .now()
                        .isBefore(room.clearBy().plus(state.site().settings().managerTimeout()))
                && Stream.concat(Slice.hostsOf(room.slices()).stream(), ofVictims)
                        .anyMatch(host -> state.host(host)
                                .filter(known -> known.contact() != Host.Contact.UP)
                                .isPresent());
    }

    private boolean isClear(Claimant claimant) {
        return claimant.candidate().hasFree(claimant.room().slices(), allotment.room())
                && allotment.pools().shortage(claimant.holder(), claimant.key()) == null;
    }

    private boolean willBeClear(Claimant claimant) {
        Prospect prospect = allotment.prospect();
        List<Slice> slices = claimant.room().slices();
        return claimant.candidate().hasFree(slices, prospect.roomOn(Slice.hostsOf(slices), List.of()))
                && allotment
                        .pools()
                        .lackingWithout(claimant.holder(), claimant.key(), prospect::isLeaving)
                        .isEmpty();
    }
}
