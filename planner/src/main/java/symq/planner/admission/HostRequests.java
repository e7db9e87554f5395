package symq.planner.admission;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import symq.model.Limits;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Preemption;
import symq.model.outcome.MadeWayFor;
import symq.model.request.Reason;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.site.Host;
import symq.model.state.Decision;
import symq.model.state.Draft;
import symq.model.state.State;
import symq.planner.attempts.InferredEnds;
import symq.planner.attempts.ReportedEnds;
import symq.planner.attempts.Settlement;
import symq.planner.rules.PreemptionRules;

/** Decides a request about a host, from someone who may make it. */
final class HostRequests {
    private HostRequests() {}

    static Decision setOffline(State state, User sender, Request.SetOffline request) {
        String reason = request.reason();
        if (state.host(request.host()).isEmpty()) {
            return Reasons.refuse(Reasons.unknownHost(state, request.host()));
        }
        if (reason != null && reason.length() > Limits.COMMENT_CHARS) {
            return Reasons.refuse(Rule.COMMENT_TOO_LONG);
        }
        var draft = new Draft(state);
        draft.add(new Event.OfflineChanged(request.host(), reason, sender.name()));
        if (request.vacate() && reason != null) {
            vacate(draft, new MadeWayFor.Drain(request.host(), sender.name()));
        }
        return Decision.of(draft.events());
    }

    static Decision drainGpu(State state, User sender, Request.DrainGpu request) {
        if (state.host(request.host()).isEmpty()) {
            return Reasons.refuse(Reasons.unknownHost(state, request.host()));
        }
        int gpus = state.machine().fieldsOn(request.host()).stream()
                .mapToInt(field -> field.gpus().size())
                .sum();
        return request.device() < 0 || request.device() >= gpus
                ? Reasons.refuse(new Reason.NoSuchGpu(request.host(), request.device(), gpus))
                : Decision.of(List.of(
                        new Event.GpuDrainChanged(request.host(), request.device(), request.drained(), sender.name())));
    }

    private static void vacate(Draft draft, MadeWayFor.Drain drain) {
        var rules = new PreemptionRules(draft.state());
        for (Job job : draft.state().jobsOn(drain.host())) {
            // The end of one job may end another.
            Attempt attempt = draft.state().job(job.id()).map(Job::attempt).orElse(null);
            Preemption.Manner manner = rules.mannerOf(job);
            if (attempt != null && manner != null && PreemptionRules.isInPlace(attempt) && !isDrained(attempt)) {
                draft.add(new Event.Preempted(attempt.id(), drain, manner, rules.graceOf(job, manner)));
                Settlement.settle(draft, job.id());
            }
        }
    }

    private static boolean isDrained(Attempt attempt) {
        return attempt.preemption() != null && attempt.preemption().occasion() instanceof MadeWayFor.Drain;
    }

    /** The ledger may still have it as up, as when the only manager died with it. */
    static Decision declareDead(State state, User sender, Request.DeclareDead request) {
        Host host = state.host(request.host()).orElse(null);
        if (host == null) {
            return Reasons.refuse(Reasons.unknownHost(state, request.host()));
        }
        // The request may have waited for a manager while the host restarted and got new jobs.
        if (!host.incarnation().equals(request.incarnation())
                || (host.contact() == Host.Contact.UP && host.beat() > request.beat())) {
            return Reasons.refuse(Reason.Obstacle.HOST_HEARD_FROM, host.name());
        }
        var draft = new Draft(state);
        if (host.contact() == Host.Contact.UP || host.contact() == Host.Contact.SILENT) {
            draft.add(new Event.ContactChanged(
                    host.name(),
                    Host.Contact.LOST,
                    Math.max(host.beat(), request.beat()),
                    requireNonNullElse(host.silentSince(), state.time())));
        }
        new ReportedEnds(host.name(), request.ends()).addEventsTo(draft);
        draft.add(new Event.DeclaredDead(host.name(), sender.name()));
        InferredEnds.ofAll(state, host.name(), "declared dead by " + sender.name())
                .addEventsTo(draft);
        return Decision.of(draft.events());
    }

    static Decision remove(State state, User sender, String name) {
        Host host = state.host(name).orElse(null);
        if (state.site().declares(name)) {
            return Reasons.refuse(Reason.Obstacle.HOST_DECLARED, name);
        }
        if (host == null) {
            return Reasons.refuse(Reasons.unknownHost(state, name));
        }
        if (host.contact() == Host.Contact.UP) {
            return Reasons.refuse(Reason.Obstacle.HOST_UP, name);
        }
        List<Job> left = state.jobsOn(name);
        if (!left.isEmpty()) {
            return Reasons.refuse(new Reason.HostHasJobs(
                    name, left.size(), left.getFirst().id(), state.site().name()));
        }
        return Decision.of(List.of(new Event.HostRemoved(name, sender.name())));
    }
}
