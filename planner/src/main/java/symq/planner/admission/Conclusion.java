package symq.planner.admission;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.Event;
import symq.model.State;
import symq.model.job.Attempt;
import symq.model.job.ExitStatus;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.Outcome;
import symq.model.job.PartEnd;
import symq.model.job.Setback;
import symq.model.job.Usage;
import symq.planner.placement.Feasibility;

/** What follows from an attempt that is over: its job finishes or is queued again, and hosts are judged by it. */
record Conclusion(State state, Job job, Attempt attempt) {
    /** Failed launches in a row that take a host offline. */
    static final int MAX_STRIKES = 3;

    List<Event> events() {
        Attempt.Stop stop = attempt.stop();
        PartEnd end = attempt.primary().end();
        String host = attempt.primary().host();
        if (stop != null && stop.cause() == Attempt.Cause.DELETED) {
            return List.of(deleted(end, "deleted by " + stop.by()));
        }
        if (stop != null && stop.cause() == Attempt.Cause.RERUN) {
            return List.of(requeue(Setback.RERUN + stop.by(), null, false));
        }
        if (!attempt.launched() || end instanceof PartEnd.Released) {
            return List.of(requeue("host %s did not start it".formatted(stop == null ? host : stop.by()), null, false));
        }
        if (end instanceof PartEnd.LaunchFailed failure) {
            return launchFailed(host, failure);
        }
        // Any host may find the job over its share, and the script's own end is then only a consequence.
        for (Attempt.Part part : attempt.parts()) {
            if (part.end() instanceof PartEnd.Exited killed && ExitStatus.isOverShare(killed.status())) {
                return exited(killed);
            }
        }
        // The script may have ended, even with 0, before the word came that another host had ended its tasks.
        if (stop == null && end instanceof PartEnd.Exited exited && exited.status() >= 0) {
            for (Attempt.Part part : attempt.parts()) {
                if (part.end() instanceof PartEnd.Lost lost && lost.wasCutShort()) {
                    return List.of(interrupted("lost on host %s: %s".formatted(part.host(), lost.reason()), null));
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
            case PartEnd.Lost(var why)
            when stop == null -> List.of(interrupted("lost on host %s: %s".formatted(host, why), null));
            case null, default -> List.of(interrupted("host %s was lost or stopped".formatted(dropout.host()), null));
        };
    }

    /** The script may have run, so to start it again is a rerun. */
    private Event interrupted(String reason, @Nullable String failedOn) {
        String whyNot = job.spec().rerunnable() ? "; no reruns are left" : "; it is not rerunnable";
        return state.site().allowsRerunOf(job)
                ? requeue(reason, failedOn, true)
                : finish(ExitStatus.ABORTED, reason + whyNot);
    }

    /** One of the job's other hosts could not start its tasks. */
    private List<Event> tasksFailed(String host, PartEnd.LaunchFailed failure) {
        String reason = "launch failed on host %s: %s".formatted(host, failure.reason());
        if (failure.lacksAccount() && state.site().allowsRerunOf(job)) {
            return moveOnOrHold(host, requeue(reason, host, true));
        }
        // A job that can go elsewhere blames the host once it has run there, and must not blame it twice.
        boolean movesOn = blamesInHindsight()
                && state.site().allowsRerunOf(job)
                && Feasibility.fitsWithout(state, job, failedOnAnd(host));
        Optional<Event> blame = !movesOn && isToBlame(host, failure) ? strike(host, reason) : Optional.empty();
        return Stream.concat(Stream.of(interrupted(reason, host)), blame.stream())
                .toList();
    }

    private Event deleted(@Nullable PartEnd end, String remark) {
        if (end instanceof PartEnd.Exited exited) {
            return finish(exited.status(), exited.remarkAfter(remark));
        }
        boolean mayHaveRun = attempt.launched() && (end == null || end instanceof PartEnd.Lost);
        return mayHaveRun
                ? finish(
                        ExitStatus.ABORTED,
                        "%s with no word from host %s"
                                .formatted(remark, attempt.primary().host()))
                : finish(null, remark);
    }

    private List<Event> exited(PartEnd.Exited end) {
        var events = new ArrayList<Event>();
        events.add(finish(end.status(), end.remarkAfter("")));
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
            String failedOn = setback.failedOn();
            if (blamesInHindsight() && failedOn != null && judged.add(failedOn) && setback.counts()) {
                strike(failedOn, setback.reason()).ifPresent(events::add);
            }
        }
        return events;
    }

    /** Not among many users, any of whom could take a host offline with a path that only other hosts have. */
    private boolean blamesInHindsight() {
        return !state.shared();
    }

    private List<Event> launchFailed(String host, PartEnd.LaunchFailed failure) {
        String reason = "launch failed on host %s: %s".formatted(host, failure.reason());
        if (failure.lacksAccount()) {
            return moveOnOrHold(host, requeue(reason, host, false));
        }
        if (isToBlame(host, failure)) {
            return Stream.concat(Stream.of(requeue(reason, host, false)), strike(host, reason).stream())
                    .toList();
        }
        boolean tryElsewhere = job.reruns() < state.site().settings().maxReruns()
                && Feasibility.fitsWithout(state, job, failedOnAnd(host));
        return List.of(tryElsewhere ? requeue(reason, host, true) : finish(ExitStatus.LAUNCH_FAILED, reason));
    }

    /** The account may yet be made, so with no host left to try, the job waits for its owner's {@code qrls}. */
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
        return failure.hostAtFault() && (firstTimeHere || failedOnAnd(host).size() == 1);
    }

    private Set<String> failedOnAnd(String host) {
        var hosts = new HashSet<>(job.failedOn());
        hosts.add(host);
        return hosts;
    }

    /** On a job's other hosts, only usage shows that a task started. */
    private static boolean hasLaunched(Attempt.Part part) {
        return part.end() instanceof PartEnd.Exited
                || (part.end() instanceof PartEnd.Released(var usage) && !usage.equals(Usage.NONE));
    }

    private Optional<Event> strike(String name, String reason) {
        return state.host(name)
                .filter(host -> host.offline() == null)
                .map(host -> host.strikes() + 1 < MAX_STRIKES
                        ? new Event.StrikesChanged(name, host.strikes() + 1)
                        : new Event.OfflineChanged(
                                name,
                                "%d launches failed in a row; job %s: %s".formatted(MAX_STRIKES, job.id(), reason),
                                name));
    }

    private Event requeue(String reason, @Nullable String failedOn, boolean counts) {
        return new Event.Requeued(attempt.id(), new Setback(reason, failedOn, counts));
    }

    private Event finish(@Nullable Integer status, String remark) {
        Usage usage = Usage.NONE;
        for (Attempt.Part part : attempt.parts()) {
            if (part.end() instanceof PartEnd.Exited exited) {
                usage = usage.alongside(exited.usage());
            } else if (part.end() instanceof PartEnd.Released released) {
                usage = usage.alongside(released.usage());
            }
        }
        return new Event.Finished(job.id(), new Outcome(status, usage, remark));
    }
}
