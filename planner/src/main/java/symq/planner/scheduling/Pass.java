package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.job.Job;
import symq.model.resource.Slice;
import symq.model.state.DemandKey;
import symq.model.state.State;
import symq.model.state.Tenant;
import symq.planner.placement.ExclusiveShare;
import symq.planner.placement.Room;
import symq.planner.rules.Gates;
import symq.planner.rules.PreemptionRules;
import symq.planner.rules.Verdict;
import symq.planner.rules.Wait;

/**
 * One walk down the line, level by level of {@link PreemptionRules tier}. In each, jobs start until one does not fit; that one is
 * kept room, and later ones work round it. A job that lacks a {@link SharedPool} books that instead, and the walk goes on.
 * A job that others give way to has room made for it, and counts as started.
 */
final class Pass {
    private final State state;
    private final Allotment allotment;
    private final Gates gates;
    private final Room room;
    private final SharedPools pools;
    private final SchedulingPolicy policy;
    private final PlanNotes notes;
    private final Precedence precedence;
    private final KeptRooms keptRooms;
    private final Preemptor preemptor;
    private final List<Plan.Action> actions = new ArrayList<>();
    private long narrowest = Long.MAX_VALUE;
    private long tier;

    private @Nullable Blocked first;
    private @Nullable Booking booking;

    /** Whether lower queues follow, which must keep out of the way of the jobs that are left waiting now. */
    private boolean protectsLevel;

    /** Keeps site-wide resources for this level's waiting jobs, once the level is done. */
    private final List<Runnable> onDescent = new ArrayList<>();

    /** The owners of overdue jobs that wait for a shared pool. */
    private final Set<Integer> awaitingPools = new HashSet<>();

    /** Without backfilling: the waiting jobs whose fields are closed. */
    private final List<Candidate> closedFor = new ArrayList<>();

    private record Blocked(List<Candidate> inEachQueue, boolean firm) {}

    /** What comes of trying a job in one of its queues. A {@code holder} is the job as limits count it. */
    private sealed interface Trial {}

    private record Placed(Job job, List<Slice> slices) implements Trial {}

    private record Barred(String queue, Wait why) implements Trial {}

    private record PoolShort(Candidate candidate, SharedPools.Shortage shortage) implements Trial {}

    private record NoRoom(Candidate candidate, Job holder) implements Trial {}

    Pass(Allotment allotment, SchedulingPolicy policy, Preemptor preemptor, PlanNotes notes) {
        this.allotment = allotment;
        this.policy = policy;
        this.notes = notes;
        state = allotment.state();
        gates = allotment.gates();
        room = allotment.room();
        pools = allotment.pools();
        precedence = new Precedence(allotment);
        keptRooms = new KeptRooms(allotment);
        this.preemptor = preemptor;
    }

    /** @param line a list of groups for each user */
    List<Plan.Action> run(List<List<JobGroup>> line, Resumptions resumptions) {
        actions.addAll(keptRooms.settle(policy, notes));
        for (List<JobGroup> groups : line) {
            for (JobGroup group : groups) {
                narrowest = Math.min(narrowest, group.processors());
            }
        }
        SortedMap<Long, List<List<JobGroup>>> levels = Precedence.levels(line);
        for (Map.Entry<Long, List<List<JobGroup>>> level : levels.entrySet()) {
            tier = level.getKey();
            actions.addAll(resumptions.downTo(tier));
            if (!goesOn()) {
                break;
            }
            // Without backfilling, the fields that a waiting job could use are closed already.
            protectsLevel = tier > levels.lastKey() && policy.backfills();
            servePreempted(level.getValue());
            policy.serve(level.getValue(), this);
            if (protectsLevel) {
                precedence.descend();
                onDescent.forEach(Runnable::run);
                onDescent.clear();
                pools.dropBookings();
                first = null;
                booking = null;
            }
        }
        actions.addAll(resumptions.downTo(Long.MIN_VALUE));
        return List.copyOf(actions);
    }

    /** They had their turn before any that wait now, so under every policy they go first, and nothing may delay them. */
    private void servePreempted(List<List<JobGroup>> level) {
        var preempted = new PriorityQueue<JobGroup>(
                Comparator.comparing(group -> requireNonNull(group.first()).id()));
        for (List<JobGroup> groups : level) {
            for (JobGroup group : groups) {
                if (group.key().preempted() && group.first() != null) {
                    preempted.add(group);
                }
            }
        }
        if (!preempted.isEmpty()) {
            level.forEach(groups -> groups.removeIf(group -> group.key().preempted()));
        }
        while (!preempted.isEmpty() && goesOn()) {
            JobGroup group = preempted.remove();
            if (tryFirst(group, Plan.Turn.NONE) && group.first() != null) {
                preempted.add(group);
            }
        }
    }

    private boolean goesOn() {
        return notes.wanted() || isWithinReach(narrowest);
    }

    private boolean isWithinReach(long processors) {
        return processors <= room.freeProcessors() || processors <= preemptor.processorsWithinReach(tier);
    }

    /** @param fairShare null for the order of priority and submission */
    void serveInOrder(List<List<JobGroup>> level, @Nullable FairShareCost fairShare) {
        var order = new ServingOrder(state, level, fairShare);
        for (JobGroup group; goesOn() && (group = order.next()) != null; ) {
            if (tryFirst(group, Plan.Turn.NONE)) {
                order.again(group);
            }
        }
    }

    /** Leaves out the users whose place could change nothing, as room is being kept already and none of their jobs fits. */
    List<List<JobGroup>> worthRanking(List<List<JobGroup>> level) {
        return notes.wanted() || first == null || protectsLevel
                ? level
                : level.stream()
                        .filter(groups -> groups.stream().anyMatch(group -> isWithinReach(group.processors())))
                        .toList();
    }

    /** Whether a job of this level has had to wait for a place. */
    boolean isBooked() {
        return first != null;
    }

    /** Whether one of the user's jobs has had a turn, and waits for a shared pool. */
    boolean awaitsPool(int uid) {
        return awaitingPools.contains(uid);
    }

    boolean drawsOnPools(JobGroup group) {
        return inEachQueue(group).anyMatch(job -> !pools.drawsOf(job).isEmpty());
    }

    boolean fitsNow(JobGroup group) {
        return inEachQueue(group)
                .anyMatch(job -> pools.shortage(job, group.key()) == null
                        && gates.judge(job) instanceof Verdict.Open open
                        && allotment.candidateOf(job, group.key(), open).fits(room));
    }

    private static Stream<Job> inEachQueue(JobGroup group) {
        Job job = requireNonNull(group.first());
        return group.queues().stream().map(queue -> Gates.inQueue(job, queue));
    }

    /** Whether the group's first job starts, in the first of its queues that lets it. If not, the whole group waits. */
    boolean tryFirst(JobGroup group, Plan.Turn turn) {
        JobId id = requireNonNull(group.first()).id();
        if (keptRooms.hasStarted(id) || keptRooms.isKeptFor(id)) {
            // It need not wait out a grace if there is room elsewhere.
            keptRooms
                    .freeToGoElsewhere(id)
                    .ifPresent(candidate -> placeBehindOthers(candidate, group.key())
                            .ifPresent(
                                    slices -> start(new Placed(candidate.job(), slices), group.key(), Plan.Turn.NONE)));
            group.dropFirst();
            return true;
        }
        if (!notes.wanted() && first != null && policy.backfills() && !isWithinReach(group.processors())) {
            if (protectsLevel) {
                inEachQueue(group)
                        .filter(job -> gates.judge(job) instanceof Verdict.Open)
                        .forEach(job -> protect(group, job, pools.shortage(job, group.key())));
            }
            return false;
        }
        var trials = new ArrayList<Trial>(group.queues().size());
        if (startInAnyQueue(group, turn, trials) || makeRoom(group, turn, trials)) {
            group.dropFirst();
            return true;
        }
        keepWaiting(group, trials, turn);
        return false;
    }

    /** @param failed takes what came of each queue in which it does not start */
    private boolean startInAnyQueue(JobGroup group, Plan.Turn turn, List<Trial> failed) {
        for (String queue : group.queues()) {
            Trial trial = tryIn(group, Gates.inQueue(requireNonNull(group.first()), queue));
            if (trial instanceof Placed placed) {
                start(placed, group.key(), turn);
                return true;
            }
            failed.add(trial);
        }
        return false;
    }

    private boolean makeRoom(JobGroup group, Plan.Turn turn, List<Trial> trials) {
        if (group.processors() > preemptor.processorsWithinReach(tier)) {
            return false;
        }
        for (Trial trial : trials) {
            boolean made = switch (trial) {
                case NoRoom(var candidate, var holder) -> makeRoom(candidate, holder, group.key(), turn);
                case PoolShort(var candidate, var shortage) -> makeRoom(candidate, shortage.job(), group.key(), turn);
                case Placed _, Barred _ -> false;
            };
            if (made) {
                return true;
            }
        }
        return false;
    }

    private boolean makeRoom(Candidate candidate, Job holder, DemandKey key, Plan.Turn turn) {
        Job job = candidate.job();
        Plan.MakeRoom action = !allotment.displaces(job)
                ? null
                : precedence
                        .restrictDisplacing(candidate, key)
                        .map(this::behindFirst)
                        .flatMap(yielding -> preemptor.makeRoom(yielding, holder, key, turn))
                        .orElse(null);
        if (action == null) {
            return false;
        }
        List<Slice> slices = action.room().slices();
        if (booking != null) {
            booking.count(candidate, slices);
        }
        allotment.give(job, key, slices).forEach(policy::count);
        precedence.started(key);
        actions.add(action);
        notes.roomKept(job, action.room());
        return true;
    }

    /** To push others aside is a way of passing the jobs ahead, and has the same rules. */
    private Candidate behindFirst(Candidate later) {
        if (!policy.backfills()) {
            return closedFor.isEmpty()
                    ? later
                    : later.within(field -> closedFor.stream().noneMatch(ahead -> ahead.mayUse(field)));
        }
        return first == null ? later : booking().restrict(later);
    }

    private Booking booking() {
        if (booking == null) {
            Blocked blocked = requireNonNull(first);
            booking = Booking.earliest(
                    blocked.inEachQueue().stream().map(candidate -> allotment.book(candidate, blocked.firm())));
        }
        return booking;
    }

    private Trial tryIn(JobGroup group, Job job) {
        // Asked again, because what this plan has started may have used up a limit.
        Verdict verdict = gates.judge(job);
        if (verdict instanceof Verdict.Closed(var why)) {
            return new Barred(job.queue(), why);
        }
        Candidate candidate = allotment.candidateOf(job, group.key(), (Verdict.Open) verdict);
        SharedPools.Shortage shortage = pools.shortage(job, group.key());
        Optional<List<Slice>> slices = shortage != null ? Optional.empty() : placeBehindOthers(candidate, group.key());
        Job holder = job;
        if (gates.countHoldings() && ExclusiveShare.appliesTo(candidate.request())) {
            // With no place yet, the one on the idle machine stands in, so that no room is kept for a job that may not
            // take it.
            holder = slices.or(() -> candidate
                            .place(allotment.idle())
                            .map(placed -> ExclusiveShare.of(state.machine(), candidate.request(), placed)))
                    .map(held -> Gates.holding(job, held))
                    .orElse(job);
            Wait tooMuch = gates.objectionToHolding(holder);
            if (tooMuch != null) {
                return new Barred(job.queue(), tooMuch);
            }
            // It holds no less than it asks for, so a shortage stays one.
            shortage = pools.shortage(holder, group.key());
        }
        if (shortage != null) {
            return new PoolShort(candidate, shortage);
        }
        return slices.isPresent() ? new Placed(job, slices.get()) : new NoRoom(candidate, holder);
    }

    private Optional<List<Slice>> placeBehindOthers(Candidate candidate, DemandKey key) {
        return precedence
                .restrict(candidate, key, room)
                .flatMap(this::place)
                .map(placed -> ExclusiveShare.of(state.machine(), candidate.request(), placed));
    }

    /** Processors that are lent are the last choice, since their lender waits for them. */
    private Optional<List<Slice>> place(Candidate candidate) {
        Function<Candidate, Optional<List<Slice>>> placing =
                first == null || !policy.backfills() ? each -> each.place(room) : this::backfill;
        List<Slice> lent = allotment.lentProcessors();
        return lent.isEmpty() || !candidate.fits(room)
                ? placing.apply(candidate)
                : placing.apply(candidate.without(lent)).or(() -> placing.apply(candidate));
    }

    private Optional<List<Slice>> backfill(Candidate candidate) {
        return booking == null && !candidate.fits(room)
                ? Optional.empty()
                : booking().backfill(candidate, room);
    }

    private void keepWaiting(JobGroup group, List<Trial> trials, Plan.Turn turn) {
        boolean firm = group.key().preempted() || policy.booksFirmly(turn);
        var blocked = new ArrayList<Candidate>();
        for (Trial trial : trials) {
            if (trial instanceof PoolShort(var candidate, var shortage)) {
                protect(group, candidate.job(), shortage);
                awaitPool(group, candidate, shortage, firm);
                if (turn != Plan.Turn.NONE && pools.couldServe(shortage.job())) {
                    awaitingPools.add(group.owner().uid());
                }
            } else if (trial instanceof NoRoom(var candidate, var holder)) {
                protect(group, candidate.job(), null);
                if (awaitRoom(group, candidate, holder)) {
                    blocked.add(candidate);
                }
            } else if (trial instanceof Barred(var queue, var why)) {
                notes.barred(group, queue, why);
            }
        }
        if (!blocked.isEmpty()) {
            first = new Blocked(blocked, firm);
            blocked.forEach(preemptor::booked);
            blocked.forEach(notes::booked);
        }
    }

    private void awaitPool(JobGroup group, Candidate candidate, SharedPools.Shortage shortage, boolean firm) {
        boolean mayBook = (first == null || !policy.backfills())
                && pools.isBookable(shortage)
                && pools.couldServe(shortage.job());
        if (!mayBook && !notes.wanted()) {
            return;
        }
        SharedPool lacking = shortage.draw().pool();
        boolean possible = candidate.fits(allotment.idle())
                && shortage.draw().amount() <= lacking.size().amount();
        if (mayBook && possible) {
            pools.book(shortage, group.key(), allotment.times(firm, candidate.job()), policy.backfills());
            preemptor.booked(candidate);
            notes.booked(candidate);
        }
        if (possible) {
            notes.awaitsPool(group, shortage);
        } else {
            notes.impossible(group, candidate);
        }
    }

    /** Whether it is the job that room is to be kept for. */
    private boolean awaitRoom(JobGroup group, Candidate candidate, Job holder) {
        boolean matters = first == null || !policy.backfills() || notes.wanted();
        if (matters && !candidate.fits(allotment.idle())) {
            // It could not run even if nothing else did, so it keeps nothing from anyone.
            notes.impossible(group, candidate);
            return false;
        }
        if (notes.wanted()) {
            notes.queued(
                    group,
                    candidate,
                    room,
                    jobAhead(candidate),
                    allotment.displaces(candidate.job())
                            ? () -> allotment.book(candidate, false).at()
                            : () -> Double.POSITIVE_INFINITY);
        }
        // One that only a higher queue holds back needs no room kept, and must not stop shorter jobs from filling the
        // gap.
        boolean isFirst = first == null && (precedence.foremost() == null || !candidate.fits(room));
        if (!policy.backfills()) {
            room.keepFor(candidate.request(), candidate.allowed(), allotment.idle());
            closedFor.add(candidate);
        }
        if (isFirst || !policy.backfills()) {
            pools.keep(holder, group.key());
        }
        return isFirst;
    }

    /** The job that room is being kept for, if any is: in line, in the ledger, or for when it resumes. */
    private @Nullable Job jobAhead(Candidate candidate) {
        Job inLine = first == null
                ? precedence.foremost()
                : first.inEachQueue().getFirst().job();
        return inLine != null
                ? inLine
                : allotment.planned().stream()
                        .filter(tenant -> tenant.job().attempt() != null
                                || keptRooms.isKeptFor(tenant.job().id()))
                        .filter(tenant ->
                                state.machine().fieldsOn(tenant.host()).stream().anyMatch(candidate::mayUse))
                        .map(Tenant::job)
                        .findFirst()
                        .orElse(null);
    }

    /** Keeps lower queues off the site-wide resources of a waiting job, and off its fields unless it lacks a pool. */
    private void protect(JobGroup group, Job job, SharedPools.@Nullable Shortage shortage) {
        if (!protectsLevel || (shortage != null && shortage.isOfCap())) {
            return;
        }
        Supplier<Optional<Candidate>> candidate = () -> gates.judge(job) instanceof Verdict.Open open
                ? Optional.of(allotment.candidateOf(job, group.key(), open)).filter(each -> each.fits(allotment.idle()))
                : Optional.empty();
        if (shortage == null) {
            precedence.waits(
                    job,
                    new Precedence.Waiting(group, group.size() == 1 && !job.id().isTask(), candidate));
        }
        if (!group.request().siteWide().none()) {
            onDescent.add(() -> {
                if (pools.hasSiteWideToKeep(job)
                        && pools.couldServe(job)
                        && candidate.get().isPresent()) {
                    pools.keepSiteWide(job, group.key(), group.sizeWithTasks());
                }
            });
        }
    }

    private void start(Placed placed, DemandKey key, Plan.Turn turn) {
        Job job = placed.job();
        allotment.give(job, key, placed.slices()).forEach(policy::count);
        precedence.started(key);
        actions.add(new Plan.Start(job.id(), job.queue(), placed.slices(), turn));
        notes.starting(job);
    }
}
