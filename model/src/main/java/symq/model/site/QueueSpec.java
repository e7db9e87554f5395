package symq.model.site;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.User;

/**
 * A {@code [queue.NAME]} table.
 *
 * @param fields the only fields that its jobs may use; empty for all
 * @param defaultMemoryBytes per processor, for jobs that ask for none
 * @param users with {@code groups}, who may submit to it; everyone if both are empty
 * @param enabled false if it takes no new jobs
 * @param started false if none of its jobs may start
 * @param rerunOnSilence whether its jobs can bear two copies; null to follow the site
 */
public record QueueSpec(
        String name,
        boolean isDefault,
        List<String> fields,
        @Nullable Duration defaultWalltime,
        @Nullable Long defaultMemoryBytes,
        @Nullable Integer maxProcessors,
        @Nullable Duration maxWalltime,
        @Nullable Integer priority,
        List<String> users,
        List<String> groups,
        @Nullable UserLimits perUser,
        @Nullable Boolean enabled,
        @Nullable Boolean started,
        @Nullable Boolean rerunOnSilence) {

    public static final QueueSpec BUILT_IN = unlimited("workq");

    public static QueueSpec unlimited(String name) {
        return new QueueSpec(
                name, false, List.of(), null, null, null, null, null, List.of(), List.of(), null, null, null, null);
    }

    public boolean takesJobs() {
        return enabled == null || enabled;
    }

    public boolean startsJobs() {
        return started == null || started;
    }

    public boolean admits(User user, Site site) {
        return (users.isEmpty() && groups.isEmpty())
                || users.contains(user.name())
                || site.groupsOf(user).stream().anyMatch(groups::contains);
    }

    public boolean mayUse(String field) {
        return fields.isEmpty() || fields.contains(field);
    }
}
