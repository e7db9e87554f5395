package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.job.ArraySpec;
import symq.model.job.Job;
import symq.model.resource.Slice;
import symq.model.site.Policy;
import symq.model.state.DemandKey;
import symq.model.state.State;
import symq.model.state.Tenant;
import symq.planner.components.ComponentPlacer;
import symq.planner.placement.ExclusiveShare;
import symq.planner.placement.Room;
import symq.planner.rules.Gates;
import symq.planner.rules.Verdict;
import symq.planner.rules.Wait;

/**
 * One walk down the line, level by level of the queues' priorities. In each, jobs start until one does not fit; that one is
 * kept room, and later ones work round it. A job that lacks a {@link SharedPool} books that instead, and the walk goes on.
 */
final class Pass {
    private final State state;
    private final Instant now;
    private final Gates gates;
    private final Policy policy;
    /** Takes the reasons, if they are wanted. Without it the walk ends as soon as nothing more can start. */
    private final @Nullable PlanExplanation explanation;

    private final Predictor predictor;
    private final Room room;
    private final Precedence precedence;
    private final SharedPools pools;
    private @Nullable OverdueRule overdueRule;
    private final List<Plan.Start> starts = new ArrayList<>();
    private final List<Tenant> planned = new ArrayList<>();
    private @Nullable FairShareCost fairShare;
    private @Nullable Room idle;
    private @Nullable ComponentPlacer components;
    private @Nullable Blocked first;
    private @Nullable Booking booking;

    /** Whether other overdue jobs wait behind the first, and so have a claim on what it leaves spare. */
    private boolean moreOverdue;

    /** Whether lower queues follow, which must keep out of the way of the jobs that are left waiting now. */
    private boolean protectsLevel;

    /** Keeps site-wide resources for this level's waiting jobs, once the level is done. */
    private final List<Runnable> onDescent = new ArrayList<>();

    /** The owners of overdue jobs that wait for a shared pool. */
    private final Set<Integer> awaitingPools = new HashSet<>();

    private record Blocked(List<Candidate> inEachQueue, boolean firm) {}

    /** What comes of trying a job in one of its queues. A {@code holder} is the job as limits count it. */
    private sealed interface Trial {}

    private record Placed(Job job, Job holder, List<Slice> slices) implements Trial {}

    private record Barred(String queue, Wait why) implements Trial {}

    private record PoolShort(Candidate candidate, SharedPools.Shortage shortage) implements Trial {}

    private record NoRoom(Candidate candidate, Job holder) implements Trial {}

    Pass(State state, Instant now, Room room, Gates gates, Policy policy, @Nullable PlanExplanation explanation) {
        this.state = state;
        this.now = now;
        this.gates = gates;
        this.policy = policy;
        this.explanation = explanation;
        predictor = new Predictor(state.usageHistory());
        this.room = room;
        pools = new SharedPools(state, now);
        precedence = new Precedence(
                state, now, planned, candidate -> new Booking(candidate, times(true), state, planned), this::idle);
    }

    List<Plan.Start> run() {
        List<List<JobGroup>> line = new WaitingLine(state, gates).ofEveryone();
        long narrowest = Long.MAX_VALUE;
        for (List<JobGroup> groups : line) {
            for (JobGroup group : groups) {
                narrowest = Math.min(narrowest, group.processors());
            }
        }
        if (explanation == null && narrowest > room.freeProcessors()) {
            return List.of();
        }
        if (policy == Policy.FAIR) {
            fairShare = new FairShareCost(state, now, predictor);
            overdueRule = new OverdueRule(state, now, line);
        }
        List<List<List<JobGroup>>> levels = Precedence.levels(state, line);
        for (int i = 0; i < levels.size() && (explanation != null || narrowest <= room.freeProcessors()); i++) {
            // Under fifo, the fields that a waiting job could use are closed already.
            protectsLevel = i < levels.size() - 1 && policy != Policy.FIFO;
            serve(levels.get(i), narrowest);
            if (protectsLevel) {
                precedence.descend();
                onDescent.forEach(Runnable::run);
                onDescent.clear();
                pools.dropBookings();
                first = null;
                booking = null;
                moreOverdue = false;
            }
        }
        return List.copyOf(starts);
    }

    private void serve(List<List<JobGroup>> line, long narrowest) {
        if (overdueRule != null) {
            serveOverdue(line, overdueRule);
        }
        if (explanation == null && first != null && !protectsLevel) {
            // Ranking these users would change nothing, as room is being kept already and none of their jobs fits.
            line = line.stream()
                    .filter(groups -> groups.stream().anyMatch(group -> group.processors() <= room.freeProcessors()))
                    .toList();
        }
        var turns = new ServingOrder(line, fairShare);
        for (JobGroup group;
                (explanation != null || narrowest <= room.freeProcessors()) && (group = turns.next()) != null; ) {
            if (tryFirst(group, Plan.Turn.NONE)) {
                turns.again(group);
            }
        }
    }

    /**
     * The job that has waited longest goes first once it is overdue, with a firm booking. Overdue jobs that could start
     * at once take turns with the others, so that a long backlog does not shut out everyone else.
     */
    private void serveOverdue(List<List<JobGroup>> line, OverdueRule waits) {
        var overdue = new PriorityQueue<>(OverdueRule.Claim.STRONGEST_FIRST);
        for (List<JobGroup> groups : line) {
            for (JobGroup group : groups) {
                Job job = group.first();
                if (job != null && waits.isOverdue(job)) {
                    overdue.add(waits.claimOf(group, overdue.size()));
                }
            }
        }
        boolean turnTaken = state.usageHistory().turnTaken();
        var served = new HashSet<Integer>();
        var waiting = new HashSet<JobGroup>();
        while (first == null && !overdue.isEmpty()) {
            OverdueRule.Claim claim = overdue.remove();
            JobGroup group = claim.group();
            int uid = group.owner().uid();
            // Others go on taking turns while a pool drains for a job, which must not then lose it on their account.
            if (turnTaken
                    && (!drawsOnPools(group) || served.contains(uid) || waits.hadLastTurn(group.owner()))
                    && fitsNow(group)) {
                break;
            }
            if (tryFirst(group, awaitingPools.contains(uid) ? Plan.Turn.NOBODYS : Plan.Turn.OWNERS)) {
                turnTaken = true;
                served.add(uid);
                Job next = group.first();
                if (next != null && waits.isOverdue(next)) {
                    overdue.add(waits.claimOf(group, claim.place()));
                }
            } else {
                waiting.add(group);
            }
        }
        if (!waiting.isEmpty()) {
            line.forEach(groups -> groups.removeIf(waiting::contains));
        }
        moreOverdue = first != null
                && overdue.stream()
                        .map(OverdueRule.Claim::group)
                        .anyMatch(group ->
                                inEachQueue(group).anyMatch(job -> pools.shortage(job, group.key()) == null));
    }

    private boolean drawsOnPools(JobGroup group) {
        return inEachQueue(group).anyMatch(job -> !pools.drawsOf(job).isEmpty());
    }

    private boolean fitsNow(JobGroup group) {
        return inEachQueue(group)
                .anyMatch(job -> pools.shortage(job, group.key()) == null
                        && gates.judge(job) instanceof Verdict.Open open
                        && candidateOf(job, group, open).fits(room));
    }

    private static Stream<Job> inEachQueue(JobGroup group) {
        Job job = requireNonNull(group.first());
        return group.queues().stream().map(queue -> Gates.inQueue(job, queue));
    }

    /** Whether the group's first job starts, in the first of its queues that lets it. If not, the whole group waits. */
    private boolean tryFirst(JobGroup group, Plan.Turn turn) {
        if (explanation == null
                && first != null
                && policy != Policy.FIFO
                && group.processors() > room.freeProcessors()) {
            if (protectsLevel) {
                inEachQueue(group).forEach(job -> protect(group, job, pools.shortage(job, group.key())));
            }
            return false;
        }
        var trials = new ArrayList<Trial>(group.queues().size());
        for (String queue : group.queues()) {
            Trial trial = tryIn(group, Gates.inQueue(requireNonNull(group.first()), queue));
            if (trial instanceof Placed placed) {
                start(placed, group.key(), turn);
                group.dropFirst();
                return true;
            }
            trials.add(trial);
        }
        keepWaiting(group, trials, turn != Plan.Turn.NONE);
        return false;
    }

    private Trial tryIn(JobGroup group, Job job) {
        // Asked again, because what this plan has started may have used up a limit.
        Verdict verdict = gates.judge(job);
        if (verdict instanceof Verdict.Closed(var why)) {
            return new Barred(job.queue(), why);
        }
        Candidate candidate = candidateOf(job, group, (Verdict.Open) verdict);
        SharedPools.Shortage shortage = pools.shortage(job, group.key());
        Optional<List<Slice>> slices = shortage != null
                ? Optional.empty()
                : precedence
                        .restrict(candidate, group.key(), room)
                        .flatMap(yielding ->
                                first == null || policy == Policy.FIFO ? yielding.place(room) : backfill(yielding))
                        .map(placed -> ExclusiveShare.of(state.machine(), candidate.request(), placed));
        Job holder = job;
        if (gates.countHoldings() && ExclusiveShare.appliesTo(candidate.request())) {
            // With no place yet, the one on the idle machine stands in, so that no room is kept for a job that may not
            // take it.
            holder = slices.or(() -> candidate
                            .place(idle())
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
        return slices.isPresent() ? new Placed(job, holder, slices.get()) : new NoRoom(candidate, holder);
    }

    private Optional<List<Slice>> backfill(Candidate candidate) {
        if (booking == null && candidate.fits(room)) {
            Blocked blocked = requireNonNull(first);
            booking = Booking.earliest(blocked.inEachQueue(), times(blocked.firm()), state, planned);
        }
        return booking == null
                ? Optional.empty()
                : booking.backfill(
                        candidate,
                        room,
                        !moreOverdue || requireNonNull(overdueRule).isOverdue(candidate.job()));
    }

    private void keepWaiting(JobGroup group, List<Trial> trials, boolean overdue) {
        boolean firm = overdue || policy == Policy.EASY;
        var blocked = new ArrayList<Candidate>();
        for (Trial trial : trials) {
            if (trial instanceof PoolShort(var candidate, var shortage)) {
                protect(group, candidate.job(), shortage);
                awaitPool(group, candidate, shortage, firm);
                if (overdue && pools.couldServe(shortage.job())) {
                    awaitingPools.add(group.owner().uid());
                }
            } else if (trial instanceof NoRoom(var candidate, var holder)) {
                protect(group, candidate.job(), null);
                if (awaitRoom(group, candidate, holder)) {
                    blocked.add(candidate);
                }
            } else if (trial instanceof Barred(var queue, var why) && explanation != null) {
                explanation.barred(group, queue, why);
            }
        }
        if (!blocked.isEmpty()) {
            first = new Blocked(blocked, firm);
        }
    }

    private void awaitPool(JobGroup group, Candidate candidate, SharedPools.Shortage shortage, boolean firm) {
        boolean mayBook = (first == null || policy == Policy.FIFO)
                && pools.isBookable(shortage)
                && pools.couldServe(shortage.job());
        if (!mayBook && explanation == null) {
            return;
        }
        SharedPool lacking = shortage.draw().pool();
        boolean possible = candidate.fits(idle())
                && shortage.draw().amount() <= lacking.size().amount();
        if (mayBook && possible) {
            pools.book(shortage, group.key(), times(firm), policy != Policy.FIFO);
        }
        if (explanation != null && possible) {
            explanation.awaitsPool(group, shortage);
        } else if (explanation != null) {
            explanation.impossible(group, candidate);
        }
    }

    /** Whether it is the job that room is to be kept for. */
    private boolean awaitRoom(JobGroup group, Candidate candidate, Job holder) {
        boolean matters = first == null || policy == Policy.FIFO || explanation != null;
        if (matters && !candidate.fits(idle())) {
            // It could not run even if nothing else did, so it keeps nothing from anyone.
            if (explanation != null) {
                explanation.impossible(group, candidate);
            }
            return false;
        }
        if (explanation != null) {
            explanation.queued(
                    group,
                    candidate,
                    room,
                    first == null
                            ? precedence.foremost()
                            : first.inEachQueue().getFirst().job());
        }
        // One that only a higher queue holds back needs no room kept, and must not stop shorter jobs from filling the
        // gap.
        boolean isFirst = first == null && (precedence.foremost() == null || !candidate.fits(room));
        if (policy == Policy.FIFO) {
            room.keepFor(candidate.request(), candidate.allowed(), idle());
        }
        if (isFirst || policy == Policy.FIFO) {
            pools.keep(holder, group.key());
        }
        return isFirst;
    }

    /** Keeps lower queues off the site-wide resources of a waiting job, and off its fields unless it lacks a pool. */
    private void protect(JobGroup group, Job job, SharedPools.@Nullable Shortage shortage) {
        if (!protectsLevel || (shortage != null && shortage.isOfCap())) {
            return;
        }
        Supplier<Optional<Candidate>> candidate = () -> gates.judge(job) instanceof Verdict.Open open
                ? Optional.of(candidateOf(job, group, open)).filter(each -> each.fits(idle()))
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
                    pools.keepSiteWide(job, group.key(), mostAtOnce(group, job));
                }
            });
        }
    }

    /** A group holds only as many of an array's tasks as one plan could start. */
    private long mostAtOnce(JobGroup group, Job first) {
        Job array = first.id().isTask() ? state.job(first.id().array()).orElse(null) : null;
        if (array == null || !(array.kind() instanceof ArraySpec spec)) {
            return group.size();
        }
        int room = spec.room(array.progress());
        return Math.max(
                group.size(), Math.min(room, array.progress().unstarted().size()));
    }

    private void start(Placed placed, DemandKey key, Plan.Turn turn) {
        Job job = placed.job();
        List<Slice> slices = placed.slices();
        room.take(job.spec().resources(), slices);
        gates.started(placed.holder());
        precedence.started(key);
        if (components != null) {
            components.started(job, slices);
        }
        starts.add(new Plan.Start(job.id(), job.queue(), slices, turn));
        List<Tenant> tenants = Tenant.of(job, slices, now);
        planned.addAll(tenants);
        pools.take(placed.holder(), key, tenants.getFirst());
        if (fairShare != null) {
            tenants.forEach(fairShare::count);
        }
        if (explanation != null) {
            explanation.starting(job);
        }
    }

    /** A job avoids the hosts that failed to launch it, if it could run without them. */
    private Candidate candidateOf(Job job, JobGroup group, Verdict.Open open) {
        DemandKey key = group.key();
        var candidate =
                new Candidate(job, open::allows, _ -> true, open.withheld(), key.alone() == null ? null : components());
        if (key.failedOn().isEmpty()) {
            return candidate;
        }
        Candidate wary = candidate.avoiding(key.failedOn());
        return wary.fits(idle()) ? wary : candidate;
    }

    private RunTimes times(boolean firm) {
        return new RunTimes(firm, Predictor.seconds(now), predictor);
    }

    private Room idle() {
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
