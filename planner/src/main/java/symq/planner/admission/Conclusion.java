package symq.planner.admission;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.Event;
import symq.model.State;
import symq.model.job.Attempt;
import symq.model.job.ExitStatus;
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
        if (!attempt.launched() || end instanceof PartEnd.Released) {
            return List.of(requeue("host %s did not start it".formatted(stop == null ? host : stop.by()), null, false));
        }
        if (end instanceof PartEnd.LaunchFailed failure) {
            return launchFailed(host, failure);
        }
        // Other hosts keep the walltime too, and the word of one may come first.
        if (end instanceof PartEnd.Exited exited
                && (stop == null
                        || exited.status() == ExitStatus.OVER_WALLTIME
                        || exited.status() == ExitStatus.OVER_CPU_TIME)) {
            return exited(host, exited.status());
        }
        String reason = end instanceof PartEnd.Lost(var why) && stop == null
                ? "lost on host %s: %s".formatted(host, why)
                : "host %s was lost".formatted(stop == null ? host : stop.by());
        return List.of(
                Settlement.mayRunAgain(state, job)
                        ? requeue(reason, null, true)
                        : finish(
                                ExitStatus.ABORTED,
                                reason
                                        + (job.spec().rerunnable()
                                                ? "; no reruns are left"
                                                : "; it is not rerunnable")));
    }

    private Event deleted(@Nullable PartEnd end, String remark) {
        if (end instanceof PartEnd.Exited exited) {
            return finish(exited.status(), remark);
        }
        boolean mayHaveRun = attempt.launched() && (end == null || end instanceof PartEnd.Lost);
        return mayHaveRun
                ? finish(
                        ExitStatus.ABORTED,
                        "%s with no word from host %s"
                                .formatted(remark, attempt.primary().host()))
                : finish(null, remark);
    }

    private List<Event> exited(String host, int status) {
        var events = new ArrayList<Event>();
        events.add(finish(status, ""));
        if (state.host(host).orElseThrow().strikes() > 0) {
            events.add(new Event.StrikesChanged(host, 0));
        }
        // The job has now shown that it can run, so failures that were put down to it were their hosts' after all.
        var judged = new HashSet<>(Set.of(host));
        for (Setback setback : job.setbacks()) {
            String failedOn = setback.failedOn();
            if (failedOn != null && judged.add(failedOn) && setback.counts()) {
                strike(failedOn, setback.reason()).ifPresent(events::add);
            }
        }
        return events;
    }

    private List<Event> launchFailed(String host, PartEnd.LaunchFailed failure) {
        String reason = "launch failed on host %s: %s".formatted(host, failure.reason());
        var failedOn = new HashSet<String>();
        job.setbacks().stream().map(Setback::failedOn).filter(Objects::nonNull).forEach(failedOn::add);
        boolean firstTimeHere = failedOn.add(host);
        // A job that fails everywhere is at fault whatever the hosts say, and must not take them all offline.
        if (failure.hostAtFault() && (firstTimeHere || failedOn.size() == 1)) {
            return Stream.concat(Stream.of(requeue(reason, host, false)), strike(host, reason).stream())
                    .toList();
        }
        boolean tryElsewhere =
                job.reruns() < state.site().settings().maxReruns() && Feasibility.fitsWithout(state, job, failedOn);
        return List.of(tryElsewhere ? requeue(reason, host, true) : finish(ExitStatus.LAUNCH_FAILED, reason));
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
