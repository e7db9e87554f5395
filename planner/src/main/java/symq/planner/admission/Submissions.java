package symq.planner.admission;

import java.util.ArrayList;
import java.util.List;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.request.Answer;
import symq.model.request.Reason;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.state.Decision;
import symq.model.state.State;

/** Admits a job, or gives all that is wrong with it. */
final class Submissions {
    private Submissions() {}

    static Decision decide(State state, User sender, Request.Submit submit) {
        JobSpec asked = submit.spec();
        List<Reason> basic = basicObjections(state, sender, asked);
        if (!basic.isEmpty()) {
            return Reasons.refuse(basic);
        }
        // A payload below the horizon may have been swept away as unreferenced.
        if (submit.payload().seen() < state.horizon() && !state.needs(submit.payload())) {
            return Reasons.refuse(Rule.SUBMISSION_STALLED);
        }
        SiteCheck check = SiteCheck.ofNew(state, sender, asked);
        var links = new Dependencies(state, sender, asked, submit.past());
        List<Reason> objections = objections(state, sender, check, links.objections());
        if (!objections.isEmpty()) {
            return Reasons.refuse(objections);
        }
        // Only now, since this alone tells a client that it may try again.
        int most = state.site().settings().safeguards().jobsPerUser();
        if (state.jobCountOf(sender) >= most) {
            return Reasons.refuse(new Reason.TooManyJobs(sender.name(), state.jobCountOf(sender), most));
        }
        var submitted = new Event.Submitted(
                asked.id(state.nextJobNumber()), sender, check.spec(), submit.payload(), submit.held());
        List<Event> events = asked.kind() instanceof JobKind.Recurring recurring
                ? List.of(submitted, Firings.first(state, submitted.job(), recurring))
                : links.events(submitted);
        return new Decision(events, Answer.accepted(submitted.job()));
    }

    /** With no history to hand, a dependency on a finished job is not judged. */
    static List<Reason> objections(State state, User sender, JobSpec asked) {
        List<Reason> basic = basicObjections(state, sender, asked);
        if (!basic.isEmpty()) {
            return basic;
        }
        List<Reason> ofLinks = new Dependencies(state, sender, asked, List.of())
                .objections().stream()
                        .filter(reason -> !(reason instanceof Reason.BadDependency bad
                                && bad.flaw() == Reason.Flaw.JUST_FINISHED))
                        .toList();
        return objections(state, sender, SiteCheck.ofNew(state, sender, asked), ofLinks);
    }

    private static List<Reason> objections(State state, User sender, SiteCheck check, List<Reason> ofLinks) {
        var all = new ArrayList<Reason>();
        if (check.spec().kind() instanceof JobKind.Recurring recurring) {
            all.addAll(Firings.objections(state, sender, recurring));
        }
        all.addAll(check.objections());
        all.addAll(ofLinks);
        return all;
    }

    /** Those that leave nothing worth holding against the site. */
    private static List<Reason> basicObjections(State state, User sender, JobSpec spec) {
        if (!state.shared() && sender.uid() != state.owner().uid()) {
            return List.of(new Reason.Blocked(
                    Reason.Obstacle.PERSONAL_SPOOL, state.owner().name()));
        }
        if (state.shared()
                && sender.uid() == 0
                && !state.site().settings().safeguards().allowsRoot()) {
            return List.of(Reason.of(Rule.NO_JOBS_AS_ROOT));
        }
        return SpecCheck.ofNew(spec);
    }
}
