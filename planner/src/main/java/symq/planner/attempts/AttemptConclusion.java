package symq.planner.attempts;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.event.Event;
import symq.model.job.Attempt;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.Signals;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.MadeWayFor;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Setback;
import symq.model.outcome.Usage;
import symq.model.state.State;
import symq.planner.placement.Feasibility;

/** What follows from an attempt that is over: its job finishes or is queued again, and hosts are judged by it. */
record AttemptConclusion(State state, Job job, Attempt attempt) {
    /** Failed launches in a row that take a host offline. */
    private static final int MAX_STRIKES = 3;

    List<Event> events() {
        Attempt.Stop stop = attempt.stop();
        PartEnd end = attempt.primary().end();
        String host = attempt.primary().host();
        if (stop != null && stop.cause() == Attempt.Cause.DELETED) {
            return List.of(deleted(end, stop.by()));
        }
        MadeWayFor occasion = attempt.toldToLeaveFor();
        if (occasion != null && (attempt.inGrace() || wasWarned()) && !hasEndOfItsOwn()) {
            return List.of(requeue(preempted(occasion), false));
        }
        if (stop != null && stop.cause() == Attempt.Cause.RERUN) {
            return List.of(requeue(new Cause.Rerun(stop.by()), false));
        }
        if (!attempt.launched() || end instanceof PartEnd.Released) {
            return List.of(requeue(new Cause.NotStarted(stop == null ? host : stop.by()), false));
        }
        if (end instanceof PartEnd.LaunchFailed failure) {
            return launchFailed(host, failure);
        }
        // Any host may find the job at fault, and the script's own end is then only a consequence.
        for (Attempt.Part part : attempt.parts()) {
            if (part.end() instanceof PartEnd.Exited killed && ExitStatus.isAnyHostsVerdict(killed.status())) {
                return exited(killed);
            }
        }
        // The script may have ended, even with 0, before the word came that another host had ended its tasks.
        if (stop == null && end instanceof PartEnd.Exited exited && exited.status() >= 0) {
            for (Attempt.Part part : attempt.parts()) {
                if (part.end() instanceof PartEnd.Lost lost && lost.wasCutShort()) {
                    return List.of(interrupted(new Cause.LostOn(part.host(), lost.reason())));
                }
            }
        }
        // Other hosts keep the walltime too, and the word of one may come first.
        if (end instanceof PartEnd.Exited exited
                && (stop == null
                        || exited.status() == ExitStatus.OVER_WALLTIME
                        || exited.status() == ExitStatus.OVER_CPU_TIME)) {
            return exited(exited);
        }
        Attempt.Part dropout =
                stop == null ? attempt.primary() : attempt.partOn(stop.by()).orElseThrow();
        return switch (dropout.end()) {
            case PartEnd.LaunchFailed failure -> tasksFailed(dropout.host(), failure);
            case PartEnd.Lost(var why, var _) when stop == null -> List.of(interrupted(new Cause.LostOn(host, why)));
            case null, default -> List.of(interrupted(new Cause.HostDown(dropout.host())));
        };
    }

    /** Whether it came to an end that its grace had no part in. Nobody can tell if one of its other hosts was lost. */
    private boolean hasEndOfItsOwn() {
        for (Attempt.Part part : attempt.parts()) {
            if (part.end() instanceof PartEnd.Exited exited
                    && (ExitStatus.ending(exited.status()) instanceof Ending.OverLimit
                            || ExitStatus.isAnyHostsVerdict(exited.status()))) {
                return true;
            }
        }
        PartEnd end = attempt.primary().end();
        return end instanceof PartEnd.LaunchFailed
                || (end instanceof PartEnd.Exited
                        && !wasWarned()
                        && attempt.stop() == null
                        && attempt.parts().stream().skip(1).allMatch(part -> part.end() instanceof PartEnd.Released));
    }

    /** Another host may have warned its tasks, and the script ended with them, before the script's own host did anything. */
    private boolean wasWarned() {
        return attempt.parts().stream()
                .anyMatch(part -> (part.end() instanceof PartEnd.Exited exited && exited.warned())
                        || (part.end() instanceof PartEnd.Released released && released.warned()));
    }

    private Cause preempted(MadeWayFor occasion) {
        PartEnd end = attempt.primary().end();
        Duration ran = end instanceof PartEnd.Exited exited
                ? exited.usage().walltime()
                : attempt.launched() && !(end instanceof PartEnd.Released)
                        ? attempt.heldFor(state.time())
                        : Duration.ZERO;
        boolean warned = job.spec().warningSignal() != null && wasWarned();
        return new Cause.Preempted(occasion, ran, warned);
    }

    /** A script that ends after its warning may only have saved its work, whatever its status. */
    private boolean isOutOfTime(PartEnd.Exited end) {
        return end.status() == ExitStatus.OVER_WALLTIME || (wasWarned() && end.status() >= 0);
    }

    /** The last run of a job that has asked to continue is no success, if it only saved its work. */
    private Event afterExit(PartEnd.Exited end) {
        if (job.spec().continuations() == 0 || !isOutOfTime(end)) {
            return finishOrRetry(ExitStatus.ending(end.status()), end.causes());
        }
        return job.spec().rerunnable() && job.continued() < job.spec().continuations()
                ? requeue(new Cause.Continued(end.usage().walltime()), false)
                : finish(
                        ExitStatus.ending(end.status() == 0 ? ExitStatus.OVER_WALLTIME : end.status()),
                        Stream.concat(end.causes().stream(), Stream.of(new Cause.NoContinuationsLeft()))
                                .toList());
    }

    /** The script may have run, so to start it again is a rerun. */
    private Event interrupted(Cause reason) {
        Cause whyNot = job.spec().rerunnable() ? new Cause.NoRerunsLeft() : new Cause.NotRerunnable();
        return state.site().allowsRerunOf(job)
                ? requeue(reason, true)
                : finishOrRetry(new Ending.Aborted(), List.of(reason, whyNot));
    }

    /** One of the job's other hosts could not start its tasks. */
    private List<Event> tasksFailed(String host, PartEnd.LaunchFailed failure) {
        var reason = new Cause.LaunchFailed(host, failure.reason());
        if (failure.fault() == PartEnd.Fault.NO_ACCOUNT && state.site().allowsRerunOf(job)) {
            return moveOnOrHold(host, requeue(reason, true));
        }
        // A job that can go elsewhere blames the host once it has run there, and must not blame it twice.
        boolean movesOn = blamesInHindsight()
                && state.site().allowsRerunOf(job)
                && Feasibility.fitsWithout(state, job, failedOnAnd(host));
        Optional<Event> blame = !movesOn && isToBlame(host, failure) ? strike(reason) : Optional.empty();
        return Stream.concat(Stream.of(interrupted(reason)), blame.stream()).toList();
    }

    private Event deleted(@Nullable PartEnd end, String by) {
        if (end instanceof PartEnd.Exited exited) {
            // It has only saved its work, and its dependants must not take that for success.
            boolean saved = attempt.toldToLeaveFor() != null && exited.warned() && exited.status() == 0;
            return finish(
                    saved ? new Ending.Signalled(Signals.TERM) : ExitStatus.ending(exited.status()),
                    Stream.concat(Stream.of(new Cause.Deleted(by)), exited.causes().stream())
                            .toList());
        }
        boolean mayHaveRun = attempt.launched() && (end == null || end instanceof PartEnd.Lost);
        return mayHaveRun
                ? finish(
                        new Ending.Aborted(),
                        List.of(new Cause.DeletedUnheard(by, attempt.primary().host())))
                : finish(Ending.NOT_RUN, List.of(new Cause.Deleted(by)));
    }

    private List<Event> exited(PartEnd.Exited end) {
        var events = new ArrayList<Event>();
        events.add(afterExit(end));
        var judged = new HashSet<String>();
        for (Attempt.Part part : attempt.parts()) {
            if (hasLaunched(part)) {
                judged.add(part.host());
                if (state.host(part.host()).orElseThrow().strikes() > 0) {
                    events.add(new Event.StrikesChanged(part.host(), 0));
                }
            }
        }
        // The job has now shown that it can run, so failures that were put down to it were their hosts' after all.
        for (Setback setback : job.setbacks()) {
            if (blamesInHindsight()
                    && events.getFirst() instanceof Event.Finished
                    && setback.cause() instanceof Cause.LaunchFailed failed
                    && judged.add(failed.host())
                    && setback.counts()) {
                strike(failed).ifPresent(events::add);
            }
        }
        return events;
    }

    /** Not among many users, any of whom could take a host offline with a path that only other hosts have. */
    private boolean blamesInHindsight() {
        return !state.shared();
    }

    private List<Event> launchFailed(String host, PartEnd.LaunchFailed failure) {
        var reason = new Cause.LaunchFailed(host, failure.reason());
        if (failure.fault() == PartEnd.Fault.NO_ACCOUNT) {
            return moveOnOrHold(host, requeue(reason, false));
        }
        if (isToBlame(host, failure)) {
            return Stream.concat(Stream.of(requeue(reason, false)), strike(reason).stream())
                    .toList();
        }
        boolean tryElsewhere = job.reruns() < state.site().settings().maxReruns()
                && Feasibility.fitsWithout(state, job, failedOnAnd(host));
        return List.of(
                tryElsewhere ? requeue(reason, true) : finishOrRetry(new Ending.LaunchFailed(), List.of(reason)));
    }

    /** The account may yet be made, so with no host left to try, the job waits for its owner's release. */
    private List<Event> moveOnOrHold(String host, Event requeued) {
        if (!job.failedOn().contains(host) && Feasibility.fitsWithout(state, job, failedOnAnd(host))) {
            return List.of(requeued);
        }
        // Holds are on a whole array.
        Job whole = job.id().isTask() ? state.job(job.id().array()).orElseThrow() : job;
        List<Hold> holds = Stream.concat(Stream.of(Hold.USER), whole.holds().stream())
                .distinct()
                .toList();
        Stream<Event> held = Stream.concat(Stream.of(whole), state.liveTasks(whole.id()).stream())
                .filter(one -> !one.holds().equals(holds))
                .map(one -> new Event.HoldsChanged(one.id(), holds, host));
        return Stream.concat(Stream.of(requeued), held).toList();
    }

    /** A job that fails everywhere is at fault whatever the hosts say, and must not take them all offline. */
    private boolean isToBlame(String host, PartEnd.LaunchFailed failure) {
        boolean firstTimeHere = !job.failedOn().contains(host);
        return failure.fault() == PartEnd.Fault.HOST
                && (firstTimeHere || failedOnAnd(host).size() == 1);
    }

    private Set<String> failedOnAnd(String host) {
        var hosts = new HashSet<>(job.failedOn());
        hosts.add(host);
        return hosts;
    }

    /** On a job's other hosts, only usage shows that a task started. */
    private static boolean hasLaunched(Attempt.Part part) {
        return part.end() instanceof PartEnd.Exited
                || (part.end() instanceof PartEnd.Released(var usage, var _) && !usage.equals(Usage.NONE));
    }

    private Optional<Event> strike(Cause.LaunchFailed failed) {
        String name = failed.host();
        return state.host(name)
                .filter(host -> host.offline() == null)
                .map(host -> host.strikes() + 1 < MAX_STRIKES
                        ? new Event.StrikesChanged(name, host.strikes() + 1)
                        : new Event.OfflineChanged(
                                name,
                                "%d launches failed in a row; job %s: launch failed on host %s: %s"
                                        .formatted(MAX_STRIKES, job.id(), name, failed.detail()),
                                name));
    }

    private Event requeue(Cause reason, boolean counts) {
        return new Event.Requeued(attempt.id(), new Setback(reason, counts));
    }

    private Event finishOrRetry(Ending ending, List<Cause> causes) {
        return !ending.equals(new Ending.Exited(0))
                        && job.spec().rerunnable()
                        && job.retried() < job.spec().retries()
                ? requeue(new Cause.Retried(attempt.primary().host(), ending), false)
                : finish(ending, causes);
    }

    private Event finish(Ending ending, List<Cause> causes) {
        Usage usage = Usage.NONE;
        for (Attempt.Part part : attempt.parts()) {
            if (part.end() instanceof PartEnd.Exited exited) {
                usage = usage.alongside(exited.usage());
            } else if (part.end() instanceof PartEnd.Released released) {
                usage = usage.alongside(released.usage());
            }
        }
        return new Event.Finished(job.id(), new Outcome(ending, usage, causes));
    }
}
