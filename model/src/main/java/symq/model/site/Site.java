package symq.model.site;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.User;
import symq.model.job.Dialect;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.resource.Amounts;

/** The site file in force. */
public record Site(
        String name,
        @Nullable String timezone,
        List<String> operators,
        Settings settings,
        List<FieldSpec> fields,
        List<Link> links,
        List<QueueSpec> queues,
        Map<String, List<String>> groups,
        List<Mode> modes,
        List<CalendarRule> calendar,
        List<Budget> budgets,
        List<LaunchKey> launchKeys,
        @Nullable ComponentRules componentRules,
        Catalog catalog) {

    public static final String DEFAULT_NAME = "symq";

    /**
     * @param managerTimeout how long a daemon's heartbeat may stand still before it counts as silent
     * @param hostTimeout how long before a silent host counts as lost
     * @param killDelay between SIGTERM and SIGKILL; null to give each job what its dialect is used to
     * @param autoJoin null to follow the kind of spool: true if personal
     * @param activeManagers how many managers work at once; the rest stand by
     */
    public record Settings(
            Duration managerTimeout,
            Duration hostTimeout,
            @Nullable Duration killDelay,
            boolean loginShell,
            @Nullable Boolean autoJoin,
            int activeManagers,
            int maxReruns,
            Hooks hooks,
            Safeguards safeguards) {

        public static final Settings DEFAULT = new Settings(
                Duration.ofSeconds(10), Duration.ofMinutes(5), null, true, null, 4, 5, Hooks.NONE, Safeguards.NONE);

        /** For a job that is not {@link JobSpec#notified}. */
        public Duration killDelayOf(Dialect dialect) {
            return requireNonNullElse(killDelay, Duration.ofSeconds(dialect == Dialect.SLURM ? 30 : 10));
        }

        public Duration killDelayOf(JobSpec job) {
            return job.notified() ? longestKillDelay() : killDelayOf(job.dialect());
        }

        /** That of a job that is {@link JobSpec#notified}. */
        public Duration longestKillDelay() {
            return requireNonNullElse(killDelay, Duration.ofMinutes(1));
        }

        /** How often daemons beat: several times within either timeout, and at least once a second. */
        public Duration heartbeat() {
            long shortest = Math.min(managerTimeout.toMillis(), hostTimeout.toMillis());
            return Duration.ofMillis(Math.clamp(shortest / 5, 20, 1000));
        }
    }

    /** A link between two physical processors. */
    public record Link(int from, int to) {}

    /** A site in UTC with nothing but these: no operators, links, groups, rules or launch keys. */
    public static Site of(String name, Settings settings, List<FieldSpec> fields, List<QueueSpec> queues) {
        return new Site(
                name,
                null,
                List.of(),
                settings,
                fields,
                List.of(),
                queues,
                Map.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                null,
                Catalog.EMPTY);
    }

    public static Site unconfigured() {
        return Site.of(DEFAULT_NAME, Settings.DEFAULT, List.of(), List.of());
    }

    /** The declared queues, and the built-in one until another is the default. */
    public List<QueueSpec> usableQueues() {
        boolean builtIn = queues.stream()
                .noneMatch(queue -> queue.isDefault() || queue.name().equals(QueueSpec.BUILT_IN.name()));
        return builtIn
                ? Stream.concat(queues.stream(), Stream.of(QueueSpec.BUILT_IN)).toList()
                : queues;
    }

    public Optional<QueueSpec> queue(String queueName) {
        return usableQueues().stream()
                .filter(queue -> queue.name().equals(queueName))
                .findFirst();
    }

    /** The queue that has this name, or has it among its aliases. */
    public Optional<QueueSpec> queueOrAlias(String given) {
        return queue(given)
                .or(() -> queues.stream()
                        .filter(queue -> queue.aliases().contains(given))
                        .findFirst());
    }

    public boolean declaresQueues() {
        return !queues.isEmpty();
    }

    /** All that it has of its own resources, whether counted by field or over the whole site. */
    public Amounts resourcesInAll() {
        return fields.stream().map(FieldSpec::resources).reduce(catalog.siteWide(), Amounts::plus);
    }

    /** Every feature that some field has, sorted. It costs a pass over the fields. */
    public Set<String> features() {
        return fields.stream()
                .flatMap(field -> field.features().stream())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whether the queue's jobs can bear two copies, and so run again when their host is merely lost. */
    public boolean rerunsOnSilence(String queueName) {
        return queue(queueName)
                .map(QueueSpec::rerunOnSilence)
                .orElse(Boolean.TRUE.equals(settings.safeguards().rerunOnSilence()));
    }

    public QueueSpec defaultQueue() {
        return queues.stream()
                .filter(QueueSpec::isDefault)
                .findFirst()
                .or(() -> queue(QueueSpec.BUILT_IN.name()))
                .orElseThrow();
    }

    /** The zone of the calendar and the budgets. It never depends on the host, so that all managers agree. */
    public ZoneId zone() {
        return timezone == null ? ZoneOffset.UTC : ZoneId.of(timezone);
    }

    /** Whether the job runs again by itself when its host is merely lost. */
    public boolean bearsTwoCopies(Job job) {
        return allowsRerunOf(job) && rerunsOnSilence(job.queue());
    }

    public boolean allowsRerunOf(Job job) {
        return job.spec().rerunnable() && job.reruns() < settings.maxReruns();
    }

    /** A declared mode, or the default one, which needs no declaring. */
    public Optional<Mode> mode(String modeName) {
        return Stream.concat(modes.stream(), Stream.of(Mode.DEFAULT))
                .filter(mode -> mode.name().equals(modeName))
                .findFirst();
    }

    /** The user's system groups, the primary one first, then those of {@code [groups]}. */
    public List<String> groupsOf(User user) {
        if (groups.isEmpty()) {
            return user.groups();
        }
        Stream<String> declared = groups.entrySet().stream()
                .filter(group -> group.getValue().contains(user.name()))
                .map(Map.Entry::getKey)
                .sorted();
        return Stream.concat(user.groups().stream(), declared).distinct().toList();
    }

    /** The group that answers for a user's share: the first of {@code [groups]} by name, else the primary one. */
    public String chargedGroupOf(User user) {
        String first = null;
        for (Map.Entry<String, List<String>> group : groups.entrySet()) {
            if (group.getValue().contains(user.name())
                    && (first == null || group.getKey().compareTo(first) < 0)) {
                first = group.getKey();
            }
        }
        return first != null
                ? first
                : user.groups().isEmpty() ? "" : user.groups().getFirst();
    }

    /** Those of any of its fields. */
    public List<String> ownersOf(String host) {
        return fields.stream()
                .filter(field -> field.host().equals(host))
                .flatMap(field -> field.owners().stream())
                .distinct()
                .toList();
    }

    public boolean declares(String host) {
        return fields.stream().anyMatch(field -> field.host().equals(host));
    }

    public Site withTimezone(String zone) {
        return with(site -> site.timezone = zone);
    }

    public Site withFields(List<FieldSpec> others) {
        return with(site -> site.fields = others);
    }

    /** A copy that differs only in what {@code change} sets. */
    public Site with(Consumer<Builder> change) {
        var copy = new Builder(this);
        change.accept(copy);
        return new Site(
                copy.name,
                copy.timezone,
                copy.operators,
                copy.settings,
                copy.fields,
                copy.links,
                copy.queues,
                copy.groups,
                copy.modes,
                copy.calendar,
                copy.budgets,
                copy.launchKeys,
                copy.componentRules,
                copy.catalog);
    }

    public static final class Builder {
        public String name;
        public @Nullable String timezone;
        public List<String> operators;
        public Settings settings;
        public List<FieldSpec> fields;
        public List<Link> links;
        public List<QueueSpec> queues;
        public Map<String, List<String>> groups;
        public List<Mode> modes;
        public List<CalendarRule> calendar;
        public List<Budget> budgets;
        public List<LaunchKey> launchKeys;
        public @Nullable ComponentRules componentRules;
        public Catalog catalog;

        private Builder(Site from) {
            name = from.name;
            timezone = from.timezone;
            operators = from.operators;
            settings = from.settings;
            fields = from.fields;
            links = from.links;
            queues = from.queues;
            groups = from.groups;
            modes = from.modes;
            calendar = from.calendar;
            budgets = from.budgets;
            launchKeys = from.launchKeys;
            componentRules = from.componentRules;
            catalog = from.catalog;
        }
    }
}
