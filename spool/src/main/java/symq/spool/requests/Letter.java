package symq.spool.requests;

import java.util.List;
import symq.model.job.JobSpec;
import symq.model.job.PayloadRef;
import symq.model.payload.Payload;
import symq.model.request.Request;

/** What a request file asks. */
public sealed interface Letter {
    /** A new job. Its payload travels with it, since the sender cannot write one where the handlers look. */
    record Submission(JobSpec spec, boolean held, Payload payload) implements Letter {
        /** The request, once the payload has a file. */
        public Request.Submit naming(PayloadRef file) {
            return new Request.Submit(spec, held, file, List.of());
        }
    }

    /** Anything else. */
    record Change(Request request) implements Letter {}
}
