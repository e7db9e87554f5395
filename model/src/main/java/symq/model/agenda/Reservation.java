package symq.model.agenda;

import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import symq.model.User;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;

/** What is set aside from {@code start} until {@code end}. */
public record Reservation(long number, @Nullable String name, User owner, Instant start, Instant end, Purpose purpose) {
    public sealed interface Purpose {}

    /**
     * @param users who may submit to it besides its owner
     * @param slices where the resources were placed
     */
    public record ForJobs(List<String> users, Resources resources, List<Slice> slices) implements Purpose {}

    /** It takes no jobs, and these hosts whole, whatever their fields are by then. */
    public record ForMaintenance(List<String> hosts) implements Purpose {}

    public boolean forMaintenance() {
        return purpose instanceof ForMaintenance;
    }

    public List<String> users() {
        return purpose instanceof ForJobs jobs ? jobs.users() : List.of();
    }

    public List<Slice> slices() {
        return purpose instanceof ForJobs jobs ? jobs.slices() : List.of();
    }

    /** What it holds of the resources that are counted over the whole site. */
    public Amounts siteWide() {
        return purpose instanceof ForJobs jobs ? jobs.resources().siteWide() : Amounts.NONE;
    }

    /** Those that it takes whole. */
    public List<String> hosts() {
        return purpose instanceof ForMaintenance window ? window.hosts() : List.of();
    }

    /** {@code R13}, which is also the name of its queue, or {@code M13} for a maintenance window. */
    public String id() {
        return (forMaintenance() ? "M" : "R") + number;
    }

    /** As messages name it. */
    public String title() {
        return (forMaintenance() ? "maintenance window " : "reservation ") + id();
    }

    /** The part of one of its jobs' site-wide resources that it holds none of, and that so comes from the common pool. */
    public Amounts unreserved(Amounts asked) {
        Amounts rest = asked;
        for (String name : siteWide().declared().keySet()) {
            rest = rest.with(name, 0);
        }
        return rest;
    }

    /** The most that these hold of the site at one time. */
    public static Amounts mostHeldBy(List<Reservation> reservations) {
        return peak(reservations, Function.identity(), Reservation::siteWide);
    }

    /** The most that reservations claim at one time, which is at one of their starts. */
    public static <T> Amounts peak(List<T> claims, Function<T, Reservation> by, Function<T, Amounts> amounts) {
        return claims.stream()
                .map(first -> claims.stream()
                        .filter(other -> by.apply(other).covers(by.apply(first).start()))
                        .map(amounts)
                        .reduce(Amounts.NONE, Amounts::plus))
                .reduce(Amounts.NONE, Amounts::max);
    }

    public boolean admits(User user) {
        return user.uid() == owner.uid() || users().contains(user.name());
    }

    public boolean covers(Instant instant) {
        return !instant.isBefore(start) && instant.isBefore(end);
    }

    public boolean overlaps(Instant from, Instant until) {
        return start.isBefore(until) && from.isBefore(end);
    }
}
