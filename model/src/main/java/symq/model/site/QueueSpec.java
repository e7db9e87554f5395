package symq.model.site;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import symq.model.User;
import symq.model.job.Preemption;

/**
 * A {@code [queue.NAME]} table.
 *
 * @param aliases other names for it
 * @param fields the only fields that its jobs may use; empty for all
 * @param total over all users
 * @param rerunOnSilence whether its jobs can bear two copies; null to follow the site
 */
public record QueueSpec(
        String name,
        List<String> aliases,
        boolean isDefault,
        List<String> fields,
        Defaults defaults,
        JobLimits perJob,
        RunLimits perUser,
        RunLimits total,
        int priority,
        Access access,
        boolean takesJobs,
        boolean startsJobs,
        @Nullable Boolean rerunOnSilence,
        GivingWay givingWay) {
    public static final QueueSpec BUILT_IN = unlimited("workq");

    /**
     * What a job gets that asks for none; null if it goes without.
     *
     * @param memoryBytes per processor
     */
    public record Defaults(
            @Nullable Duration walltime, @Nullable Long memoryBytes) {
        public static final Defaults NONE = new Defaults(null, null);
    }

    /**
     * @param manner in which its jobs give way to those of higher queues; null if they do not
     * @param grace for any of its jobs that gives way by being queued again; null to go by the job's own warning
     */
    public record GivingWay(
            Preemption.@Nullable Manner manner, @Nullable Duration grace) {
        public static final GivingWay NONE = new GivingWay(null, null);
    }

    /** Who may submit to it; everyone if both are empty. */
    public record Access(List<String> users, List<String> groups) {
        public static final Access EVERYONE = new Access(List.of(), List.of());
    }

    public static QueueSpec unlimited(String name) {
        return new QueueSpec(
                name,
                List.of(),
                false,
                List.of(),
                Defaults.NONE,
                JobLimits.NONE,
                RunLimits.NONE,
                RunLimits.NONE,
                0,
                Access.EVERYONE,
                true,
                true,
                null,
                GivingWay.NONE);
    }

    public boolean admits(User user, List<String> groups) {
        return access.equals(Access.EVERYONE)
                || access.users().contains(user.name())
                || groups.stream().anyMatch(access.groups()::contains);
    }

    public boolean mayUse(String field) {
        return fields.isEmpty() || fields.contains(field);
    }

    /** A copy that differs only in what {@code change} sets. */
    public QueueSpec with(Consumer<Builder> change) {
        var copy = new Builder(this);
        change.accept(copy);
        return new QueueSpec(
                copy.name,
                copy.aliases,
                copy.isDefault,
                copy.fields,
                copy.defaults,
                copy.perJob,
                copy.perUser,
                copy.total,
                copy.priority,
                copy.access,
                copy.takesJobs,
                copy.startsJobs,
                copy.rerunOnSilence,
                copy.givingWay);
    }

    public static final class Builder {
        public String name;
        public List<String> aliases;
        public boolean isDefault;
        public List<String> fields;
        public Defaults defaults;
        public JobLimits perJob;
        public RunLimits perUser;
        public RunLimits total;
        public int priority;
        public Access access;
        public boolean takesJobs;
        public boolean startsJobs;
        public @Nullable Boolean rerunOnSilence;
        public GivingWay givingWay;

        private Builder(QueueSpec from) {
            name = from.name;
            aliases = from.aliases;
            isDefault = from.isDefault;
            fields = from.fields;
            defaults = from.defaults;
            perJob = from.perJob;
            perUser = from.perUser;
            total = from.total;
            priority = from.priority;
            access = from.access;
            takesJobs = from.takesJobs;
            startsJobs = from.startsJobs;
            rerunOnSilence = from.rerunOnSilence;
            givingWay = from.givingWay;
        }
    }
}
