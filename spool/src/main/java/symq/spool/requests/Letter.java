package symq.spool.requests;

import symq.model.job.JobSpec;
import symq.model.payload.Payload;
import symq.model.request.Request;

/** What a request file asks. */
public sealed interface Letter {
    /** A new job. Its payload travels with it, since the sender cannot write one where the handlers look. */
    record Submission(JobSpec spec, boolean held, Payload payload) implements Letter {}

    /** Anything else. */
    record Change(Request request) implements Letter {}
}
