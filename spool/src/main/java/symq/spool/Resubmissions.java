package symq.spool;

import java.time.Duration;
import symq.model.JobId;
import symq.model.User;
import symq.model.job.FailedJobs;
import symq.model.job.Job;
import symq.model.payload.Payload;
import symq.model.request.Reason;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.state.State;
import symq.spool.ledger.KeptPayloads;
import symq.spool.ledger.Ledger;
import symq.spool.requests.Letter;
import symq.spool.store.Context;

/** Makes an ordinary submission of a request to submit a job again. Nothing in the request is believed of the old job. */
public final class Resubmissions {
    public sealed interface Result {}

    public record Ready(Letter.Submission submission) implements Result {}

    public record Refused(Reason why) implements Result {}

    private final Context context;
    private final Ledger ledger;
    private final KeptPayloads kept;

    Resubmissions(Context context, Ledger ledger, KeptPayloads kept) {
        this.context = context;
        this.ledger = ledger;
        this.kept = kept;
    }

    public Result open(User sender, Request.SubmitAgain request) {
        State state = ledger.refresh();
        JobId id = request.job().isTask() ? request.job().array() : request.job();
        Job old = state.job(id).or(() -> ledger.finished().find(id)).orElse(null);
        if (old == null) {
            return new Refused(Reason.of(Rule.NO_SUCH_JOB));
        }
        // Operators too, since the new job would show them the script.
        if (old.owner().uid() != sender.uid()) {
            return new Refused(Reason.of(Rule.NOT_OWNER));
        }
        String name = old.id().on(state.site().name());
        Duration keptFor = state.site().settings().safeguards().failedKeptFor();
        boolean offered = old.outcome() == null
                ? old.hasTasks()
                : FailedJobs.isKept(old, keptFor, context.ticker().now());
        Payload payload = offered ? kept.read(old).orElse(null) : null;
        if (payload == null) {
            return refused("the script and variables of " + name + " are not kept; submit it anew");
        }
        return request.changes().suit(payload)
                ? new Ready(new Letter.Submission(
                        request.spec(), request.held(), request.changes().applyTo(payload)))
                : refused(name + " has no script, so it takes no shell and no arguments for one");
    }

    private static Result refused(String why) {
        return new Refused(new Reason.Reported(Reason.Reporter.KEPT_PAYLOAD, why));
    }
}
