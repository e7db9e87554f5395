package symq.planner.attempts;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.AttemptId;
import symq.model.Position;
import symq.model.event.Event;
import symq.model.host.Report;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.state.Decision;
import symq.model.state.Draft;
import symq.model.state.State;

/** The end of attempts on one host that is known in some other way than by that host's report. */
public record InferredEnds(String host, List<AttemptId> attempts, PartEnd end) {
    /** Of all that the host still holds. */
    public static InferredEnds ofAll(State state, String host, String why) {
        return new InferredEnds(host, heldBy(state, host), new PartEnd.Lost(why));
    }

    /** The attempts that have not ended on the host. */
    public static List<AttemptId> heldBy(State state, String host) {
        return held(state, host).map(Attempt::id).toList();
    }

    /**
     * Of the scripts that the host was told to start and its report does not know. It is true only once the report's
     * launch permit has been withdrawn.
     */
    public static InferredEnds ofUnstarted(State state, String host, Report report) {
        // Orders of another epoch may have let it forget an attempt that the ledger has now.
        boolean comparable = report.obeyed().equals(Position.NONE)
                || report.obeyed().epoch() == state.position().epoch();
        Set<AttemptId> reported = report.attempts().stream()
                .filter(item -> !(item.progress() instanceof Report.Holding))
                .map(Report.Item::attempt)
                .collect(Collectors.toSet());
        List<AttemptId> unstarted = held(state, host)
                .filter(attempt ->
                        attempt.launched() && attempt.primary().host().equals(host))
                .filter(attempt -> comparable && attempt.primary().incarnation().equals(report.incarnation()))
                .map(Attempt::id)
                .filter(attempt -> !reported.contains(attempt))
                .toList();
        return new InferredEnds(host, unstarted, new PartEnd.Released(Usage.NONE));
    }

    private static Stream<Attempt> held(State state, String host) {
        return state.jobsOn(host).stream()
                .map(job -> requireNonNull(job.attempt()))
                .filter(attempt -> goesOn(attempt, host));
    }

    /** The draft's state may be a later one, so this passes over those that have ended since. */
    public void addEventsTo(Draft draft) {
        for (AttemptId id : attempts) {
            Attempt current = draft.state().job(id.job()).map(Job::attempt).orElse(null);
            if (current != null && current.id().equals(id) && goesOn(current, host)) {
                draft.add(new Event.PartEnded(id, host, end));
                Settlement.settle(draft, id.job());
            }
        }
    }

    public Decision decide(State state) {
        var draft = new Draft(state);
        addEventsTo(draft);
        return Decision.of(draft.events());
    }

    private static boolean goesOn(Attempt attempt, String host) {
        return attempt.partOn(host).filter(part -> part.end() == null).isPresent();
    }
}
