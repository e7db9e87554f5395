package symq.app.sim;

import static symq.app.sim.Referee.require;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import symq.model.JobId;
import symq.model.agenda.Reservation;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.KeptRoom;
import symq.model.job.Preemption;
import symq.model.outcome.MadeWayFor;
import symq.model.site.ForcedMode;
import symq.model.site.Site;
import symq.model.state.State;

/** Checks that jobs make way only by consent, and never in vain. */
final class Preemptions {
    /** What, if it changes while room is kept, may cost a job that room. */
    private record Circumstances(
            Site site, List<Object> hosts, List<Reservation> reservations, Optional<ForcedMode> mode) {
        static Circumstances of(State state) {
            return new Circumstances(
                    state.site(),
                    state.hosts().stream()
                            .<Object>map(host -> List.of(
                                    host.enrolled(), host.contact(), host.beat(), host.takesJobs(), host.drainedGpus()))
                            .toList(),
                    state.agenda().reservations(),
                    state.forcedMode());
        }
    }

    /** To a manager whose clock is ahead of another's by more than this, a job that is about to leave seems stuck. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final World world;
    private final Set<KeptRoom> keptByClocksAtOdds = new HashSet<>();

    Preemptions(World world) {
        this.world = world;
    }

    void check(State before, State state) {
        for (Job job : state.jobsUnderWay()) {
            Attempt was = before.job(job.id()).map(Job::attempt).orElse(null);
            Preemption earlier = was != null && was.id().equals(job.attempt().id()) ? was.preemption() : null;
            Preemption now = job.attempt().preemption();
            world.reachedIf(earlier != null && now == null, Feature.RESUMED);
            if (now != null && !now.equals(earlier)) {
                checkConsent(job, now);
            }
        }
        if (Duration.between(before.time(), state.time()).abs().compareTo(PATIENCE) > 0) {
            keptByClocksAtOdds.addAll(before.keptRooms().values());
            keptByClocksAtOdds.addAll(state.keptRooms().values());
        }
        for (KeptRoom room : before.keptRooms().values()) {
            if (!state.keptRooms().containsKey(room.job())) {
                checkOutcome(room, before, state);
            }
        }
    }

    private void checkConsent(Job job, Preemption preemption) {
        JobSpec asked = world.wishes.behind(job.id()).spec();
        boolean requeued = preemption.manner() == Preemption.Manner.REQUEUE;
        require(
                requeued
                        ? asked.rerunnable()
                                && (asked.demand().preemptible() || job.queue().equals(Sites.SWEEP))
                        : job.queue().equals(Sites.NAP),
                "%s makes way, though nobody said that it may",
                job.id());
        world.reached(requeued ? Feature.REQUEUED_TO_MAKE_WAY : Feature.SUSPENDED_TO_MAKE_WAY);
        world.reachedIf(job.attempt().parts().size() > 1, Feature.WAY_MADE_ACROSS_HOSTS);
        world.reachedIf(preemption.occasion() instanceof MadeWayFor.Mode, Feature.WAY_MADE_FOR_A_MODE);
        world.reachedIf(preemption.occasion() instanceof MadeWayFor.Drain, Feature.WAY_MADE_FOR_A_DRAIN);
    }

    /** Time alone brings a reservation near, or a forced mode to its end. */
    private void checkOutcome(KeptRoom room, State before, State state) {
        Job was = before.jobOrTask(room.job()).orElse(null);
        Job job = state.jobOrTask(room.job()).orElse(null);
        if (was != null && job != null && job.attempts() > was.attempts()) {
            world.reached(Feature.START_IN_KEPT_ROOM);
            return;
        }
        // An earlier task that has just come due goes first, if its array runs only so many at once.
        boolean wentToSibling = room.job().isTask() && hasWonTurn(room, before, state);
        boolean excused = job == null
                || wentToSibling
                || !job.wantsStart()
                || !job.spec().equals(was.spec())
                || !was.wantsStart()
                || keptByClocksAtOdds.contains(room)
                || !state.agenda().reservations().isEmpty()
                || state.forcedMode().isPresent()
                || state.hosts().stream().anyMatch(host -> !host.takesJobs())
                || !Circumstances.of(before).equals(Circumstances.of(state));
        require(excused, "jobs made way in vain for %s", room.job());
        world.reached(Feature.KEPT_ROOM_GIVEN_UP);
    }

    /** Whether another task of its array has just been kept that room, or has just started. */
    private static boolean hasWonTurn(KeptRoom room, State before, State state) {
        JobId array = room.job().array();
        return state.keptRooms().values().stream()
                        .anyMatch(heir -> heir.job().number() == array.number()
                                && heir.slices().equals(room.slices()))
                || state.liveTasks(array).stream()
                        .anyMatch(task -> task.id().index() < room.job().index()
                                && before.job(task.id()).isEmpty()
                                && task.attempt() != null);
    }
}
