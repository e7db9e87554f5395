package symq.model.outcome;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a job ended.
 *
 * @param causes none for a script that ended by itself
 */
public record Outcome(Ending ending, Usage usage, List<Cause> causes) {
    public static Outcome notRun(Cause why) {
        return new Outcome(Ending.NOT_RUN, Usage.NONE, List.of(why));
    }

    /** Null if it did not run. */
    public @Nullable Integer exitStatus() {
        return ExitStatus.of(ending);
    }

    public boolean succeeded() {
        return ending instanceof Ending.Exited(int code) && code == 0;
    }

    public Optional<String> deletedBy() {
        return causes.stream()
                .flatMap(cause -> switch (cause) {
                    case Cause.Deleted(var by) -> Stream.of(by);
                    case Cause.DeletedUnheard(var by, var _) -> Stream.of(by);
                    default -> Stream.empty();
                })
                .findFirst();
    }
}
