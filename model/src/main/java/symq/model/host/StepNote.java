package symq.model.host;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.outcome.Ending;
import symq.model.outcome.Step;
import symq.model.outcome.Usage;

/**
 * What the command that runs a step says of it. Each is also a sign of life.
 *
 * @param ending null while it runs
 */
public record StepNote(
        String ticket,
        @Nullable Ending ending,
        Usage usage,
        @Nullable Largest largest,
        boolean cancelled) {

    /** @param host its place among the step's */
    public record Largest(int host, int task, long memoryBytes, long virtualBytes) {}

    /** A handler that was down reads the note late, so the end is told by the step's length. */
    Step applyTo(Step step, Instant now) {
        return step.with(
                step.start(),
                ending == null
                        ? null
                        : Collections.min(List.of(now, step.start().plus(usage.walltime()))),
                ending,
                usage,
                largest == null || largest.host() >= step.hosts().size()
                        ? step.largest()
                        : new Step.Peak(
                                step.hosts().get(largest.host()),
                                largest.task(),
                                largest.memoryBytes(),
                                largest.virtualBytes()),
                cancelled && ending != null);
    }
}
