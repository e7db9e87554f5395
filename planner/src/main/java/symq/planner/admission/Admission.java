package symq.planner.admission;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.payload.Payload;
import symq.model.request.Answer;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.request.Ticket;
import symq.model.state.Decision;
import symq.model.state.State;

/** Decides a user's request. */
public final class Admission {
    private Admission() {}

    public static Decision decide(State state, User sender, Request request) {
        var jobs = new JobRequests(state, sender);
        return switch (request) {
            case Request.Submit submit -> Submissions.decide(state, sender, submit);
            case Request.SubmitAgain _ -> Reasons.refuse(Rule.UNDECIDABLE);
            case Request.Delete(var ids, var force) -> jobs.delete(ids, force);
            case Request.DeleteTasks(var array, var tasks, var force) -> jobs.deleteTasks(array, tasks, force);
            case Request.AddHolds(var ids, var holds) -> jobs.changeHolds(ids, holds, true);
            case Request.ReleaseHolds(var ids, var holds) -> jobs.changeHolds(ids, holds, false);
            case Request.Signal(var ids, var signal, var to) -> jobs.signal(ids, signal, to);
            case Request.Alter(var ids, var change) -> jobs.alter(ids, change);
            case Request.Rerun(var ids, var force) -> jobs.rerun(ids, force);
            case Request.Suspend(var ids, var suspended) ->
                asOperator(state, sender, () -> jobs.suspend(ids, suspended));
            case Request.Hide(var uid, var ids) -> jobs.hide(uid, ids);
            case Request.Reserve reserve ->
                asOperator(state, sender, () -> ReservationRequests.decide(state, sender, reserve));
            case Request.CancelReservation(var id) ->
                asOperator(state, sender, () -> ReservedJobs.cancel(state, sender, id));
            case Request.ApplySite apply -> asOperator(state, sender, () -> SiteRequests.apply(state, sender, apply));
            case Request.ForceMode force -> asOperator(state, sender, () -> SiteRequests.force(state, sender, force));
            case Request.SetOffline offline ->
                asHostsOwner(state, sender, offline.host(), () -> HostRequests.setOffline(state, sender, offline));
            case Request.DrainGpu drain ->
                asHostsOwner(state, sender, drain.host(), () -> HostRequests.drainGpu(state, sender, drain));
            case Request.DeclareDead dead ->
                asOperator(state, sender, () -> HostRequests.declareDead(state, sender, dead));
            case Request.RemoveHost(var host) ->
                asOperator(state, sender, () -> HostRequests.remove(state, sender, host));
        };
    }

    /** Decides a request from the inbox. However often it is served, it is applied once. One that was overtaken gets no answer yet. */
    public static List<Event> serve(State state, Ticket ticket, Request request) {
        return answer(state, ticket, () -> decide(state, ticket.sender(), request));
    }

    /** As {@link #serve}, for a request that has been found wanting already. */
    public static List<Event> refuse(State state, Ticket ticket, List<Reason> why) {
        return answer(state, ticket, () -> Reasons.refuse(why));
    }

    /** Deletes the jobs whose script runs on a host that is stopped with them. Only root stops a shared spool's. */
    public static Decision endJobsOf(State state, String host) {
        List<JobId> running = state.jobsOn(host).stream()
                .filter(job -> {
                    Attempt attempt = job.attempt();
                    return attempt != null
                            && attempt.launched()
                            && !attempt.ending()
                            && attempt.primary().host().equals(host);
                })
                .map(Job::id)
                .toList();
        String by = (state.shared() ? "root" : state.owner().name()) + " with symq stop --kill";
        return new JobRequests(state, new User(state.owner().uid(), by)).delete(running, false);
    }

    /** What is wrong with a submission whatever the state, so that its payload is not worth storing. */
    public static List<Reason> problemsWith(JobSpec spec, Payload payload) {
        return Stream.concat(SpecCheck.ofNew(spec).stream(), PayloadCheck.of(spec, payload).stream())
                .toList();
    }

    /** All that the site has against a job, without submitting it. Whether its owner has too many is left out. */
    public static List<Refusal> objections(State state, User sender, JobSpec spec) {
        return Reasons.refuse(Submissions.objections(state, sender, spec))
                .answer()
                .refusals();
    }

    private static List<Event> answer(State state, Ticket ticket, Supplier<Decision> decide) {
        if (state.answerTo(ticket).isPresent()) {
            return List.of();
        }
        // Below the horizon answers are forgotten, so this may be one that was applied long ago.
        Decision decision = hasExpired(state, ticket) ? Reasons.refuse(Rule.WAITED_TOO_LONG) : decide.get();
        if (decision.answer().overtaken()) {
            return List.of();
        }
        var events = new ArrayList<>(decision.events());
        events.add(new Event.Answered(ticket, abridged(decision.answer())));
        return events;
    }

    /** Every host replays an answer and every checkpoint holds it, so beyond a point refusals are only counted. */
    private static Answer abridged(Answer answer) {
        var kept = new ArrayList<>(
                answer.refusals().stream().limit(Limits.REFUSALS_KEPT).toList());
        answer.refusals().stream()
                .skip(Limits.REFUSALS_KEPT)
                .map(Refusal::reason)
                .collect(Collectors.groupingBy(
                        reason -> reason instanceof Reason.Broken ? reason : reason.getClass(),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .forEach(alike -> kept.add(Refusal.of(new Reason.More(alike.size(), alike.getFirst()))));
        return new Answer(answer.job(), List.copyOf(kept), answer.reservation());
    }

    /** Why the site in force could never run a job that an earlier one admitted. */
    public static Optional<Reason> strandedBy(State state, Job job) {
        return SiteCheck.whyStranded(state, job);
    }

    private static boolean hasExpired(State state, Ticket ticket) {
        return ticket.seen().epoch() != state.position().epoch()
                || ticket.seen().number() < state.horizon();
    }

    public static boolean isOperator(State state, User user) {
        return state.mayWrite(user) || state.site().operators().contains(user.name());
    }

    private static Decision asHostsOwner(State state, User sender, String host, Supplier<Decision> decision) {
        List<String> owners = state.site().ownersOf(host);
        if (owners.isEmpty()) {
            return asOperator(state, sender, decision);
        }
        return owners.contains(sender.name()) || isOperator(state, sender)
                ? decision.get()
                : Reasons.refuse(Reason.Obstacle.NOT_HOSTS_OWNER, host);
    }

    private static Decision asOperator(State state, User sender, Supplier<Decision> decision) {
        return isOperator(state, sender)
                ? decision.get()
                : Reasons.refuse(Reason.Obstacle.OPERATORS_ONLY, state.owner().name());
    }
}
