package symq.model.host;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.model.AttemptId;
import symq.model.Position;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.site.Hardware;
import symq.model.site.HostIdentity;

/**
 * All that a handler has to say.
 *
 * @param obeyed the last orders that it acted on
 * @param attempts those that the orders list; one that waits for its processors to empty is left out
 * @param permit the name of its launch permit, which it changes before it starts anything that is not listed here
 * @param trouble why no job could start here, for as long as that lasts
 * @param gpus of those that could be read lately
 */
public record Report(
        Pulse pulse,
        String incarnation,
        Position obeyed,
        Hardware hardware,
        List<Item> attempts,
        @Nullable HostIdentity residence,
        @Nullable String permit,
        @Nullable String trouble,
        List<GpuReading> gpus) {
    public record Item(AttemptId attempt, Progress progress) {}

    public sealed interface Progress {}

    /** Held for the attempt, with no script running here. {@code usage} is that of its tasks so far. */
    public record Holding(Usage usage) implements Progress {}

    public record Running(int sessionId, Usage usage) implements Progress {}

    public record Ended(PartEnd end) implements Progress {}

    public boolean runs(AttemptId attempt) {
        return progressOf(attempt).filter(Running.class::isInstance).isPresent();
    }

    public Optional<Progress> progressOf(AttemptId attempt) {
        return attempts.stream()
                .filter(item -> item.attempt().equals(attempt))
                .map(Item::progress)
                .findFirst();
    }
}
