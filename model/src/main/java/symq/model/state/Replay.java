package symq.model.state;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.pcollections.TreePMap;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.dependency.Dependency;
import symq.model.event.Event;
import symq.model.job.Attempt;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.KeptRoom;
import symq.model.job.Preemption;
import symq.model.job.TaskHosts;
import symq.model.job.Waits;
import symq.model.outcome.Cause;
import symq.model.resource.Slice;
import symq.model.site.ConsoleChanges;
import symq.model.site.Host;
import symq.model.site.Machine;

/**
 * Applies events. Pure.
 *
 * <p>An event that does not fit the state throws {@link IllegalStateException}. A committer replays its events before
 * it writes them, so a wrong decision never reaches the ledger.
 */
public final class Replay {
    private final State next;

    private Replay(State before) {
        next = before.copy();
    }

    public static State replay(State state, Event event) {
        return replay(state, List.of(event));
    }

    public static State replay(State state, List<? extends Event> events) {
        var replay = new Replay(state);
        try {
            events.forEach(replay::apply);
        } catch (IllegalStateException misfit) {
            throw misfit;
        } catch (RuntimeException absurd) {
            // Such as a time that overflows, or a task that its array lacks.
            throw new IllegalStateException("a value is out of range: " + absurd.getMessage(), absurd);
        }
        return replay.next;
    }

    /** The history's record of a job, given the state just before the event that finished it. */
    public static Job finishedJob(State before, Event.Finished event) {
        return before.job(event.job()).orElseThrow().finished(event.outcome(), before.time());
    }

    private void apply(Event event) {
        switch (event) {
            case Event.Founded founded -> {
                next.founding = founded;
                resolveMachine();
            }
            case Event.EpochBegun begun -> {
                check(begun.nextJobNumber() >= next.nextJobNumber, "job ids set back to", begun.nextJobNumber());
                next.nextJobNumber = begun.nextJobNumber();
                next.keptRooms = TreePMap.empty();
                revise(next.hosts.keySet());
            }
            case Event.LevelRaised raised -> {
                check(raised.level() > next.level, "a feature level set back to", raised.level());
                next.level = raised.level();
            }
            case Event.SiteApplied applied -> {
                next.amendments = applied.command() == null
                        ? null
                        : next.amendments()
                                .orElse(new ConsoleChanges(next.site, List.of(), List.of()))
                                .alsoBy(applied.by())
                                .replacing(next.site, applied.site());
                next.site = applied.site();
                next.spending = next.spending.keptFor(next.site);
                next.forcedMode = next.forcedMode()
                        .filter(forced -> next.site.mode(forced.mode()).isPresent())
                        .orElse(null);
                resolveMachine();
                revise(next.hosts.keySet());
            }
            case Event.ModeForced change -> next.forcedMode = change.forced();
            case Event.Submitted submitted -> submit(submitted);
            case Event.HoldsChanged(var id, var holds, var _) -> hold(id, holds);
            case Event.SetAside(var id, var reason) -> next.jobs = next.jobs.with(job(id).setAside(reason, next.time));
            case Event.Altered altered -> alter(altered);
            case Event.JobsHidden(int uid, var ids, var _) ->
                next.hidden = next.hidden.plus(
                        uid,
                        next.hidden
                                .getOrDefault(uid, new HiddenJobs(uid, List.of()))
                                .with(ids));
            case Event.Linked linked -> new DependencyUpdates(next).link(job(linked.job()), linked);
            case Event.HostsReadmitted(var id, var _) ->
                next.jobs = next.jobs.with(job(id).withTasks(job(id).progress().withHosts(TaskHosts.NONE), next.time));
            case Event.TasksDropped dropped -> new DependencyUpdates(next).drop(job(dropped.array()), dropped.tasks());
            case Event.Started started -> {
                start(started);
                next.usageHistory = next.usageHistory.afterStart();
            }
            case Event.TurnTaken(int uid) -> next.usageHistory = next.usageHistory.afterTurn(uid, next.time);
            case Event.Reserved(var id, var host) ->
                changePart(id, host, part -> new Attempt.Part(host, part.incarnation(), true, null));
            case Event.PartEnded(var id, var host, var end) ->
                changePart(id, host, part -> new Attempt.Part(host, part.incarnation(), part.reserved(), end));
            case Event.Signalled signalled -> put(attempt(signalled.attempt()).withSignal(signalled.signal()));
            case Event.SuspensionChanged(var id, var suspended, var by) ->
                put(attempt(id).withSuspension(suspended ? by : null));
            case Event.Preempted preempted -> preempt(preempted);
            case Event.Reprieved(var id) -> {
                check(attempt(id).inGrace(), "a reprieve with no grace for", id);
                put(attempt(id).reprieved());
            }
            case Event.Resumed(var id) -> {
                check(attempt(id).lendsProcessors(), "a resumption of what was not suspended:", id);
                put(attempt(id).withPreemption(null, next.time));
            }
            case Event.RoomKept(var room) -> {
                check(
                        next.jobOrTask(room.job()).filter(Job::wantsStart).isPresent(),
                        "room kept for a job that is not queued:",
                        room.job());
                next.keptRooms = next.keptRooms.plus(room.job(), room);
            }
            case Event.RoomReleased(var id) -> releaseRoomOf(id);
            case Event.Stopped(var id, var stop) -> put(attempt(id).withStop(stop));
            case Event.Stranded(var id) -> put(attempt(id).withStranded(true));
            case Event.Reinstated(var id) -> put(attempt(id).withStranded(false));
            case Event.Requeued(var id, var setback) -> {
                Job job = job(attempt(id).id().job());
                next.spending = next.spending.charged(next.site, job, next.time);
                revise(JobTable.hostsOf(job));
                next.usageHistory =
                        next.usageHistory.charged(next, job, attempt(id).heldFor(next.time));
                if (setback.cause() instanceof Cause.Retried retried) {
                    TaskHostUpdates.ended(next, job, retried.ending());
                }
                next.jobs = next.jobs.with(job.requeued(setback, next.time));
            }
            case Event.Finished finished -> {
                next.spending = next.spending.charged(next.site, job(finished.job()), next.time);
                revise(JobTable.hostsOf(job(finished.job())));
                Job ended = finishedJob(next, finished);
                next.usageHistory = next.usageHistory.afterFinish(next, job(finished.job()), finished.outcome());
                TaskHostUpdates.ended(next, ended, finished.outcome().ending());
                next.jobs = next.jobs.without(finished.job());
                new DependencyUpdates(next).finished(ended);
                next.agenda = next.agenda.without(finished.job());
                releaseRoomOf(finished.job());
            }
            case Event.Booked(var reservation) -> next.agenda = next.agenda.booked(reservation);
            case Event.Unbooked unbooked -> next.agenda = next.agenda.unbooked(unbooked.reservation());
            case Event.FiringPlanned(var id, var at) ->
                next.agenda = next.agenda.planned(job(id).id(), at, next.site.timezone());
            case Event.Fired(var id, var planned, var firing) -> next.agenda = next.agenda.fired(id, planned, firing);
            case Event.HostEnrolled enrolled -> enrol(enrolled);
            case Event.ContactChanged(var name, var contact, var beat, var since) ->
                put(host(name).with(it -> {
                    it.contact = contact;
                    it.beat = beat;
                    it.silentSince = since;
                    it.revised = next.position;
                }));
            case Event.DeclaredDead dead ->
                check(host(dead.host()).contact() != Host.Contact.UP, "a host that is heard is dead:", dead.host());
            case Event.OfflineChanged changed ->
                put(host(changed.host()).with(it -> {
                    it.offline = changed.reason();
                    it.strikes = 0;
                }));
            case Event.GpuDrainChanged(var name, int device, boolean drained, var by) -> {
                put(host(name).withDrain(device, drained ? by : null));
                resolveMachine();
            }
            case Event.GpuOutsiderChanged(var name, int device, var outsider, long beat) -> {
                put(host(name).with(it -> {
                    it.hardware = it.hardware.withOutsider(device, outsider);
                    it.beat = beat;
                }));
                resolveMachine();
            }
            case Event.StrikesChanged(var name, var strikes) -> put(host(name).with(it -> it.strikes = strikes));
            case Event.HostRemoved removed -> {
                check(next.jobsOn(removed.host()).isEmpty(), "jobs are left on host", removed.host());
                next.hosts = next.hosts.minus(removed.host());
                resolveMachine();
            }
            case Event.Answered answered -> {
                String id = answered.ticket().id();
                check(!next.answers.containsKey(id), "a second answer to request", id);
                next.answers = next.answers.plus(id, answered);
            }
            case Event.HorizonAdvanced(var number) -> advanceHorizon(number);
        }
    }

    private void submit(Event.Submitted event) {
        check(event.job().number() >= next.nextJobNumber, "a second use of job id", event.job());
        next.nextJobNumber = event.job().number() + event.spec().numbersTaken();
        check(event.job().equals(event.spec().id(event.job().number())), "the wrong kind of id:", event.job());
        List<Hold> holds = event.held() ? List.of(Hold.USER) : List.of();
        next.jobs = next.jobs.with(
                Job.submitted(event.job(), event.owner(), event.spec(), event.payload(), holds, next.time));
    }

    private void hold(JobId id, List<Hold> holds) {
        boolean unstarted = next.job(id).isEmpty() && next.jobOrTask(id).isPresent();
        next.jobs = next.jobs.with(
                unstarted
                        ? job(id.array()).withTaskHold(id.index(), holds.contains(Hold.USER), next.time)
                        : job(id).withHolds(holds, next.time));
    }

    private void alter(Event.Altered event) {
        Job job = job(event.job());
        if (!event.spec().demand().equals(job.demand())) {
            releaseRoomOf(job.id());
        }
        // A recurring job's time tells when it was last released.
        Instant at = !job.spec().isRecurring() ? next.time : job.modified();
        job = job.withSpec(event.spec(), at);
        List<Dependency> open = event.open();
        next.jobs = next.jobs.with(
                open == null ? job : job.withWaits(new Waits(open, job.waits().unclaimed(), null), at));
        revise(JobTable.hostsOf(job));
    }

    private void start(Event.Started event) {
        var updates = new DependencyUpdates(next);
        updates.beforeStart(event.attempt().job());
        Job job = job(event.attempt().job());
        check(!job.id().isArray(), "a start of a whole array:", job.id());
        check(job.attempt() == null && job.wantsStart(), "a start of a job that is not queued:", job.id());
        check(event.attempt().number() == job.attempts() + 1, "a start out of turn: attempt", event.attempt());
        List<Attempt.Part> parts = event.slices().stream()
                .map(Slice::host)
                .distinct()
                .map(name -> new Attempt.Part(name, host(name).incarnation(), false, null))
                .toList();
        String queue = requireNonNullElse(event.queue(), job.spec().queue());
        check(job.demand().queues().contains(queue), "a start in a queue that the job is not in:", queue);
        KeptRoom kept = next.keptRooms.get(job.id());
        put(Attempt.begun(
                event.attempt(),
                queue,
                event.slices(),
                parts,
                event.manager(),
                next.time,
                kept == null ? List.of() : kept.displaced()));
        releaseRoomOf(job.id());
        updates.started(job.id());
    }

    private void preempt(Event.Preempted event) {
        Attempt attempt = attempt(event.attempt());
        check(!attempt.inGrace(), "a second preemption of", attempt.id());
        check(
                !attempt.lendsProcessors() || event.manner() == Preemption.Manner.SUSPEND,
                "a grace on lent processors for",
                attempt.id());
        put(attempt.withPreemption(
                new Preemption(event.occasion(), event.manner(), event.grace(), next.time), next.time));
    }

    /** For an array, that of each of its tasks that have yet to start. */
    private void releaseRoomOf(JobId id) {
        if (!next.keptRooms.isEmpty()) {
            next.keptRooms = id.isArray()
                    ? next.keptRooms.minusAll(next.keptRooms.subMap(id.task(0), id).keySet().stream()
                            .filter(task -> next.job(task).isEmpty())
                            .toList())
                    : next.keptRooms.minus(id);
        }
    }

    private void changePart(AttemptId id, String host, UnaryOperator<Attempt.Part> change) {
        Attempt attempt = attempt(id);
        check(
                attempt.partOn(host).filter(part -> part.end() == null).isPresent(),
                "no live part of " + id + " on",
                host);
        put(attempt.withPart(host, change));
    }

    private void enrol(Event.HostEnrolled event) {
        Host known = next.hosts.get(event.host());
        put(new Host(
                event.host(),
                event.incarnation(),
                event.hardware(),
                next.position,
                Host.Contact.UP,
                0,
                known == null ? null : known.offline(),
                0,
                next.position,
                event.residence(),
                null,
                known == null ? List.of() : known.drainedGpus()));
        resolveMachine();
    }

    private void advanceHorizon(long number) {
        check(number >= next.horizon, "a horizon moved back to", number);
        next.horizon = number;
        for (Event.Answered answered : next.answers.values()) {
            if (answered.ticket().seen().number() < number) {
                next.answers = next.answers.minus(answered.ticket().id());
            }
        }
    }

    private void put(Attempt attempt) {
        Job job = job(attempt.id().job()).withAttempt(attempt, next.time);
        next.jobs = next.jobs.with(job);
        revise(JobTable.hostsOf(job));
    }

    private void put(Host host) {
        next.hosts = next.hosts.plus(host.name(), host);
    }

    private void revise(Collection<String> hosts) {
        hosts.forEach(name -> put(host(name).with(it -> it.revised = next.position)));
    }

    /** Room in fields that have changed is no longer kept. Its job is first in line for what is being left. */
    private void resolveMachine() {
        Machine before = next.machine;
        next.machine = new Machine(next.site, next.hosts, next.autoJoin());
        for (KeptRoom room : next.keptRooms.values()) {
            if (!Slice.hostsOf(room.slices()).stream()
                    .allMatch(host -> before.fieldsOn(host).equals(next.machine.fieldsOn(host)))) {
                next.keptRooms = next.keptRooms.minus(room.job());
            }
        }
    }

    private Job job(JobId id) {
        return next.job(id).orElseThrow(() -> new IllegalStateException("no live job " + id));
    }

    private Attempt attempt(AttemptId id) {
        return Optional.ofNullable(job(id.job()).attempt())
                .filter(attempt -> attempt.id().equals(id))
                .orElseThrow(() -> new IllegalStateException("no current attempt " + id));
    }

    private Host host(String name) {
        return next.host(name).orElseThrow(() -> new IllegalStateException("no host " + name));
    }

    private static void check(boolean condition, String problem, Object subject) {
        if (!condition) {
            throw new IllegalStateException(problem + " " + subject);
        }
    }
}
