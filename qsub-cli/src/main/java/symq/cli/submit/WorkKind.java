package symq.cli.submit;

import java.util.Optional;
import java.util.function.Consumer;
import symq.cli.Caller;
import symq.cli.resource.ResourceList;
import symq.cli.resource.ResourceRequest;
import symq.model.job.JobSpec;
import symq.model.payload.Payload;
import symq.model.request.Refusal;
import symq.model.resource.Resources;
import symq.model.state.State;
import symq.runfile.SourceException;

/** What a kind of work has to say about its job, beyond the options. */
interface WorkKind {
    /** For a script or a command, which the options describe in full. */
    WorkKind PLAIN = new WorkKind() {};

    /**
     * @param spec as the options alone would have it
     * @throws Failure or {@link SourceException} if the work cannot go with those options, or on this site
     */
    default JobSpec apply(JobSpec spec, State state) {
        return spec;
    }

    /**
     * Looks for the work's programs, now that its directory and variables are known.
     *
     * @throws Failure or {@link SourceException} for one that is missing
     */
    default Payload locate(Caller caller, Payload payload) {
        return payload;
    }

    /** What the job asks for, given all its {@code -l} options. */
    default Resources resources(ResourceList list, Consumer<String> warn) {
        return ResourceRequest.read(list, warn);
    }

    /** The place in the work's own file that the cluster refused, if it was not an option. */
    default Optional<SourceException> explain(Refusal refusal) {
        return Optional.empty();
    }
}
