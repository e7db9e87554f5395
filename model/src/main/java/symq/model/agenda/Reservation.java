package symq.model.agenda;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.User;
import symq.model.job.Resources;
import symq.model.job.Slice;

/**
 * Processors, GPUs and memory that are set aside from {@code start} until {@code end}.
 *
 * @param users who may submit to it besides its owner
 * @param resources what was asked for; null for a maintenance window, which takes no jobs
 * @param slices where that was placed
 * @param hosts those that a maintenance window takes whole, whatever their fields are by then
 */
public record Reservation(
        long number,
        @Nullable String name,
        User owner,
        List<String> users,
        Instant start,
        Instant end,
        @Nullable Resources resources,
        List<Slice> slices,
        List<String> hosts) {

    public boolean forMaintenance() {
        return resources == null;
    }

    /** {@code R13}, which is also the name of its queue, or {@code M13} for a maintenance window. */
    public String id() {
        return (forMaintenance() ? "M" : "R") + number;
    }

    /** As messages name it. */
    public String title() {
        return (forMaintenance() ? "maintenance window " : "reservation ") + id();
    }

    public boolean admits(User user) {
        return user.uid() == owner.uid() || users.contains(user.name());
    }

    public boolean covers(Instant instant) {
        return !instant.isBefore(start) && instant.isBefore(end);
    }

    public boolean overlaps(Instant from, Instant until) {
        return start.isBefore(until) && from.isBefore(end);
    }
}
