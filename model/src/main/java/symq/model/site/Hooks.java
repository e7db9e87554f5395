package symq.model.site;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a site runs round its jobs. Each part is null unless the site file gives it, and programs are full paths. */
public record Hooks(
        @Nullable String prologue,
        @Nullable String epilogue,
        @Nullable Duration hookTimeout,
        @Nullable Duration stagingTimeout,
        @Nullable String sendmail,
        @Nullable String fence) {
    public static final Hooks NONE = new Hooks(null, null, null, null, null, null);

    /** For each run of the prologue, the epilogue or the fence program. */
    public Duration timeForHook() {
        return requireNonNullElse(hookTimeout, Duration.ofMinutes(5));
    }

    /** For all of a job's stage-in, and again for its stage-out. */
    public Duration timeForStaging() {
        return requireNonNullElse(stagingTimeout, Duration.ofHours(4));
    }

    /** A copy that differs only in what {@code change} sets. */
    public Hooks with(Consumer<Builder> change) {
        var copy = new Builder(this);
        change.accept(copy);
        return new Hooks(
                copy.prologue, copy.epilogue, copy.hookTimeout, copy.stagingTimeout, copy.sendmail, copy.fence);
    }

    public static final class Builder {
        public @Nullable String prologue;
        public @Nullable String epilogue;
        public @Nullable Duration hookTimeout;
        public @Nullable Duration stagingTimeout;
        public @Nullable String sendmail;
        public @Nullable String fence;

        private Builder(Hooks from) {
            prologue = from.prologue;
            epilogue = from.epilogue;
            hookTimeout = from.hookTimeout;
            stagingTimeout = from.stagingTimeout;
            sendmail = from.sendmail;
            fence = from.fence;
        }
    }
}
