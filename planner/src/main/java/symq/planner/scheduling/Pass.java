package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import symq.model.job.Job;
import symq.model.resource.Slice;
import symq.model.site.Policy;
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
 * kept room, and later ones work round it.
 */
final class Pass {
    private final State state;
    private final Instant now;
    private final Gates gates;
    private final Policy policy;
    /** Takes the reasons, if they are wanted. Without it the walk ends as soon as nothing more can start. */
    private final @Nullable Outlook outlook;

    private final Predictor predictor;
    private final Room room;
    private final Precedence precedence;
    private @Nullable OverdueRule patience;
    private final List<Plan.Start> starts = new ArrayList<>();
    private final List<Tenant> planned = new ArrayList<>();
    private @Nullable FairShareCost merit;
    private @Nullable Room idle;
    private @Nullable ComponentPlacer components;
    private @Nullable Blocked first;
    private @Nullable Booking booking;

    /** Whether other overdue jobs wait behind the first, and so have a claim on what it leaves spare. */
    private boolean moreOverdue;

    /** Whether lower queues follow, which must keep out of the way of the jobs that are left waiting now. */
    private boolean protectsLevel;

    private record Blocked(Candidate seeker, boolean firm) {}

    Pass(State state, Instant now, Gates gates, Policy policy, @Nullable Outlook outlook) {
        this.state = state;
        this.now = now;
        this.gates = gates;
        this.policy = policy;
        this.outlook = outlook;
        predictor = new Predictor(state.experience());
        room = Room.now(state);
        precedence = new Precedence(
                state, now, planned, seeker -> new Booking(seeker, true, state, now, predictor, planned), this::idle);
    }

    List<Plan.Start> run() {
        if (outlook == null && (room.isFull() || state.narrowestWaiting() > room.freeProcessors())) {
            return List.of();
        }
        List<List<JobGroup>> line = WaitingLine.of(state, gates);
        long narrowest = Long.MAX_VALUE;
        for (List<JobGroup> bunches : line) {
            for (JobGroup bunch : bunches) {
                narrowest = Math.min(narrowest, bunch.processors());
            }
        }
        if (outlook == null && narrowest > room.freeProcessors()) {
            return List.of();
        }
        if (policy == Policy.FAIR) {
            merit = new FairShareCost(state, now, predictor);
            patience = new OverdueRule(state, now, line);
        }
        List<List<List<JobGroup>>> levels = Precedence.levels(state, line);
        for (int i = 0; i < levels.size() && (outlook != null || narrowest <= room.freeProcessors()); i++) {
            // Under fifo, the fields that a waiting job could use are closed already.
            protectsLevel = i < levels.size() - 1 && policy != Policy.FIFO;
            serve(levels.get(i), narrowest);
            if (protectsLevel) {
                precedence.descend();
                first = null;
                booking = null;
                moreOverdue = false;
            }
        }
        return List.copyOf(starts);
    }

    private void serve(List<List<JobGroup>> line, long narrowest) {
        if (patience != null) {
            serveOverdue(line, patience);
        }
        if (outlook == null && first != null && !protectsLevel) {
            // Ranking these users would change nothing, as room is being kept already and none of their jobs fits.
            line = line.stream()
                    .filter(bunches -> bunches.stream().anyMatch(bunch -> bunch.processors() <= room.freeProcessors()))
                    .toList();
        }
        var turns = new ServingOrder(line, merit);
        for (JobGroup bunch;
                (outlook != null || narrowest <= room.freeProcessors()) && (bunch = turns.next()) != null; ) {
            if (tryFirst(bunch, false)) {
                turns.again(bunch);
            }
        }
    }

    /**
     * The job that has waited longest goes first once it is overdue, with a firm booking. Overdue jobs that could start
     * at once take turns with the others, so that a long backlog does not shut out everyone else.
     */
    private void serveOverdue(List<List<JobGroup>> line, OverdueRule waits) {
        var overdue = new ArrayList<JobGroup>();
        for (List<JobGroup> bunches : line) {
            for (JobGroup bunch : bunches) {
                Job job = bunch.first();
                if (job != null && waits.isOverdue(job)) {
                    overdue.add(bunch);
                }
            }
        }
        boolean turnTaken = state.experience().turnTaken();
        while (first == null && !overdue.isEmpty()) {
            JobGroup bunch = waits.foremost(overdue);
            if (turnTaken && fitsNow(bunch)) {
                return;
            }
            boolean started = tryFirst(bunch, true);
            turnTaken |= started;
            Job next = bunch.first();
            if (!started) {
                line.forEach(bunches -> bunches.remove(bunch));
            }
            if (!started || next == null || !waits.isOverdue(next)) {
                overdue.remove(bunch);
            }
        }
        moreOverdue = first != null && !overdue.isEmpty();
    }

    private boolean fitsNow(JobGroup bunch) {
        Job job = requireNonNull(bunch.first());
        return gates.judge(job) instanceof Verdict.Open open
                && seekerOf(job, bunch.shape(), open).fits(room);
    }

    /** Whether the bunch's first job starts. If not, the whole bunch waits. */
    private boolean tryFirst(JobGroup bunch, boolean overdue) {
        Job job = requireNonNull(bunch.first());
        if (outlook == null && first != null && policy != Policy.FIFO && bunch.processors() > room.freeProcessors()) {
            protect(bunch, job);
            return false;
        }
        // Asked again, because what this plan has started may have used up a limit.
        Verdict verdict = gates.judge(job);
        if (verdict instanceof Verdict.Closed(var why)) {
            bunch.rest().forEach(waiting -> barred(waiting, why));
            return false;
        }
        Candidate seeker = seekerOf(job, bunch.shape(), (Verdict.Open) verdict);
        Optional<List<Slice>> slices = precedence
                .restrict(seeker, room)
                .flatMap(yielding -> first == null || policy == Policy.FIFO ? yielding.place(room) : backfill(yielding))
                .map(placed -> ExclusiveShare.of(state.machine(), seeker.request(), placed));
        Wait tooMuch = objectionToHolding(seeker, slices);
        if (tooMuch != null) {
            bunch.rest().forEach(waiting -> barred(waiting, tooMuch));
            return false;
        }
        if (slices.isEmpty()) {
            protect(bunch, job);
            keepWaiting(bunch, seeker, overdue);
            return false;
        }
        start(job, slices.get(), overdue);
        bunch.dropFirst();
        return true;
    }

    private void protect(JobGroup bunch, Job job) {
        if (protectsLevel) {
            Supplier<Optional<Candidate>> seeker = () -> gates.judge(job) instanceof Verdict.Open open
                    ? Optional.of(seekerOf(job, bunch.shape(), open)).filter(each -> each.fits(idle()))
                    : Optional.empty();
            precedence.waits(
                    job, new Precedence.Waiting(bunch.size() == 1 && !job.id().isTask(), seeker));
        }
    }

    /** With no place yet, the one on the idle machine stands in, so that no room is kept for a job that may not take it. */
    private @Nullable Wait objectionToHolding(Candidate seeker, Optional<List<Slice>> slices) {
        if (!gates.countHoldings() || !ExclusiveShare.appliesTo(seeker.request())) {
            return null;
        }
        return slices.or(() -> seeker.place(idle())
                        .map(placed -> ExclusiveShare.of(state.machine(), seeker.request(), placed)))
                .map(held -> gates.objectionToHolding(seeker.job(), held))
                .orElse(null);
    }

    private Optional<List<Slice>> backfill(Candidate seeker) {
        if (booking == null && seeker.fits(room)) {
            Blocked blocked = requireNonNull(first);
            booking = new Booking(blocked.seeker(), blocked.firm(), state, now, predictor, planned);
        }
        return booking == null
                ? Optional.empty()
                : booking.backfill(
                        seeker, room, !moreOverdue || requireNonNull(patience).isOverdue(seeker.job()));
    }

    private void keepWaiting(JobGroup bunch, Candidate seeker, boolean overdue) {
        boolean matters = first == null || policy == Policy.FIFO || outlook != null;
        if (matters && !seeker.fits(idle())) {
            // It could not run even if nothing else did, so it keeps nothing from anyone.
            if (outlook != null) {
                outlook.impossible(bunch, seeker);
            }
            return;
        }
        if (outlook != null) {
            outlook.queued(
                    bunch,
                    seeker,
                    room,
                    first == null ? precedence.foremost() : first.seeker().job());
        }
        if (policy == Policy.FIFO) {
            room.keepFor(seeker.request(), seeker.allowed(), idle());
        }
        // One that only a higher queue holds back needs no room kept, and must not stop shorter jobs from filling the
        // gap.
        if (first == null && (precedence.foremost() == null || !seeker.fits(room))) {
            first = new Blocked(seeker, overdue || policy == Policy.EASY);
        }
    }

    private void start(Job job, List<Slice> slices, boolean overdue) {
        room.take(job.spec().resources(), slices);
        gates.started(Gates.holding(job, slices));
        if (components != null) {
            components.started(job, slices);
        }
        starts.add(new Plan.Start(job.id(), slices, overdue));
        List<Tenant> tenants = Tenant.of(job, slices, now);
        planned.addAll(tenants);
        if (merit != null) {
            tenants.forEach(merit::count);
        }
        if (outlook != null) {
            outlook.starting(job);
        }
    }

    /** A job avoids the hosts that failed to launch it, if it could run without them. */
    private Candidate seekerOf(Job job, Shape shape, Verdict.Open open) {
        var seeker = new Candidate(
                job, open::allows, _ -> true, open.withheld(), shape.component() == null ? null : components());
        if (shape.failedOn().isEmpty()) {
            return seeker;
        }
        Candidate wary = seeker.avoiding(shape.failedOn());
        return wary.fits(idle()) ? wary : seeker;
    }

    private void barred(Job job, Wait why) {
        if (outlook != null) {
            outlook.barred(job, why);
        }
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
