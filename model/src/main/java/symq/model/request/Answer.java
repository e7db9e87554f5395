package symq.model.request;

import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;

/**
 * The result of a request.
 *
 * @param job the new job, for an accepted submission
 * @param refusals empty if all of it was carried out
 * @param reservation the id of the new reservation, if one was confirmed
 */
public record Answer(
        @Nullable JobId job,
        List<Refusal> refusals,
        @Nullable String reservation) {
    public static final Answer DONE = new Answer(null, List.of(), null);

    public static Answer accepted(JobId job) {
        return new Answer(job, List.of(), null);
    }

    public static Answer refused(Refusal refusal) {
        return new Answer(null, List.of(refusal), null);
    }

    public static Answer refused(List<Reason> reasons) {
        return new Answer(null, reasons.stream().map(Refusal::of).toList(), null);
    }

    /** Whether the request has not been decided, and must be prepared again. */
    public boolean overtaken() {
        return refusals.stream()
                .anyMatch(refusal -> refusal.reason() instanceof Reason.BadDependency bad
                        && bad.flaw() == Reason.Flaw.JUST_FINISHED);
    }
}
