package symq.cli.request;

import java.util.List;
import java.util.Optional;
import symq.cli.option.OptionContext;
import symq.cli.option.ResourceOptions;
import symq.cli.resource.Sizing;
import symq.model.job.JobSpec;
import symq.model.payload.Payload;
import symq.model.request.Refusal;
import symq.model.resource.Size;
import symq.model.state.State;
import symq.runfile.SourceException;

/** What a job is to run, and what that has to say about the job beyond its options. A method may throw a {@code Failure} or a {@link SourceException}. */
public interface Workload {
    Payload.Program program();

    String defaultName();

    /** The files that it was read from, as typed. */
    List<String> sources();

    default Size size(ResourceOptions options, OptionContext context) {
        return Sizing.of(options, context);
    }

    /** @param spec as the options and {@link #size} would have it */
    default JobSpec complete(JobSpec spec, State state) {
        return spec;
    }

    /** Looks for its programs, now that the job's directory and variables are known. */
    default Payload locate(Payload payload) {
        return payload;
    }

    /** The place in its own file that the cluster refused, if it was not an option. */
    default Optional<SourceException> explain(Refusal refusal) {
        return Optional.empty();
    }

    /** A script or a command, which the options describe in full. */
    record Plain(Payload.Program program, String defaultName, List<String> sources) implements Workload {}
}
