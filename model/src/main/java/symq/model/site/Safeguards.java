package symq.model.site;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What keeps one user or job from harming the rest. Each part is null unless the site file gives it.
 *
 * @param maxProcesses per job on each host
 * @param keepHistory how long finished jobs are kept; null for ever
 * @param maxQueued unfinished jobs per user
 * @param maxRequestRate requests per user and second
 * @param rerunOnSilence whether jobs can bear two copies, unless their queue says otherwise
 * @param keepFailed how long the payload of a job that failed or was deleted is kept
 * @param umask of the jobs that name none, in place of their dialect's fixed one
 */
public record Safeguards(
        @Nullable Boolean allowRoot,
        @Nullable Integer maxProcesses,
        @Nullable Duration keepHistory,
        @Nullable Integer maxQueued,
        @Nullable Integer maxRequestRate,
        @Nullable Boolean rerunOnSilence,
        @Nullable Duration keepFailed,
        @Nullable Integer umask) {
    public static final Safeguards NONE = new Safeguards(null, null, null, null, null, null, null, null);

    public Duration failedKeptFor() {
        return requireNonNullElse(keepFailed, Duration.ofDays(7));
    }

    public boolean allowsRoot() {
        return Boolean.TRUE.equals(allowRoot);
    }

    public int jobsPerUser() {
        return requireNonNullElse(maxQueued, 100_000);
    }

    public int requestsPerSecond() {
        return requireNonNullElse(maxRequestRate, 200);
    }

    /** A copy that differs only in what {@code change} sets. */
    public Safeguards with(Consumer<Builder> change) {
        var copy = new Builder(this);
        change.accept(copy);
        return new Safeguards(
                copy.allowRoot,
                copy.maxProcesses,
                copy.keepHistory,
                copy.maxQueued,
                copy.maxRequestRate,
                copy.rerunOnSilence,
                copy.keepFailed,
                copy.umask);
    }

    public static final class Builder {
        public @Nullable Boolean allowRoot;
        public @Nullable Integer maxProcesses;
        public @Nullable Duration keepHistory;
        public @Nullable Integer maxQueued;
        public @Nullable Integer maxRequestRate;
        public @Nullable Boolean rerunOnSilence;
        public @Nullable Duration keepFailed;
        public @Nullable Integer umask;

        private Builder(Safeguards from) {
            allowRoot = from.allowRoot;
            maxProcesses = from.maxProcesses;
            keepHistory = from.keepHistory;
            maxQueued = from.maxQueued;
            maxRequestRate = from.maxRequestRate;
            rerunOnSilence = from.rerunOnSilence;
            keepFailed = from.keepFailed;
            umask = from.umask;
        }
    }
}
