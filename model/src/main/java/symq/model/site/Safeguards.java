package symq.model.site;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What keeps one user or job from harming the rest. Each part is null unless the site file gives it.
 *
 * @param maxProcesses per job on each host
 * @param keepHistory how long finished jobs are kept; null for ever
 * @param maxQueued unfinished jobs per user
 * @param maxRequestRate requests per user and second
 * @param rerunOnSilence whether jobs can bear two copies, unless their queue says otherwise
 */
public record Safeguards(
        @Nullable Boolean allowRoot,
        @Nullable Integer maxProcesses,
        @Nullable Duration keepHistory,
        @Nullable Integer maxQueued,
        @Nullable Integer maxRequestRate,
        @Nullable Boolean rerunOnSilence) {
    public static final Safeguards NONE = new Safeguards(null, null, null, null, null, null);

    public boolean allowsRoot() {
        return Boolean.TRUE.equals(allowRoot);
    }

    public int jobsPerUser() {
        return requireNonNullElse(maxQueued, 100_000);
    }

    public int requestsPerSecond() {
        return requireNonNullElse(maxRequestRate, 200);
    }
}
