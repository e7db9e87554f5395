package symq.sitefile;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.job.Preemption;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.site.FieldSpec;
import symq.model.site.JobLimits;
import symq.model.site.QueueSpec;
import symq.model.site.RunLimits;
import symq.model.site.Site;
import symq.model.text.Spelling;
import symq.model.text.Times;

/** Reads the {@code [queue.NAME]} tables, and the keys that modes share with them. */
final class QueueTables {

    private static final int MOST_PRIORITY = 1_000_000;
    private static final int MOST_ALIASES = 100;
    private static final Pattern RESERVATION = Pattern.compile("[RM]\\d+");
    /** Looking for the nearest name costs a pass over all fields. */
    private static final int MOST_SUGGESTIONS = 20;

    private final Set<String> fieldNames;
    private int suggestions;
    private @Nullable String defaultQueue;

    QueueTables(List<FieldSpec> fields) {
        fieldNames = fields.stream().map(FieldSpec::name).collect(Collectors.toSet());
    }

    static List<QueueSpec> read(Table top, List<FieldSpec> fields, ResourceTables resources) {
        var reader = new QueueTables(fields);
        Map<QueueSpec, Table> read = new LinkedHashMap<>();
        top.named(
                        "queue",
                        "[queue.NAME]",
                        "a queue",
                        (name, table) -> Map.entry(reader.queue(name, table, resources), table))
                .forEach(entry -> read.put(entry.getKey(), entry.getValue()));
        checkAliases(read);
        return List.copyOf(read.keySet());
    }

    private static void checkAliases(Map<QueueSpec, Table> queues) {
        Map<String, String> meanings = new HashMap<>();
        Site.unconfigured()
                .with(site -> site.queues = List.copyOf(queues.keySet()))
                .usableQueues()
                .forEach(queue -> meanings.put(
                        queue.name(),
                        queues.containsKey(queue)
                                ? "the name of a queue"
                                : "the name of the built-in queue, until another has default = true"));
        queues.forEach((queue, table) -> {
            for (String alias : new LinkedHashSet<>(queue.aliases())) {
                String taken = RESERVATION.matcher(alias).matches()
                        ? "how reservations are named"
                        : meanings.putIfAbsent(alias, "already an alias of queue " + queue.name());
                if (taken != null) {
                    table.refuse(
                            "aliases",
                            "alias " + Problems.quote(alias) + " is " + taken,
                            "remove it, or choose another");
                }
            }
        });
    }

    private QueueSpec queue(String name, Table table, ResourceTables resources) {
        TableKeys.QUEUE.check(table);
        boolean isDefault = requireNonNullElse(table.flag("default"), false);
        if (isDefault && defaultQueue != null) {
            table.refuse(
                    "default", "queue " + defaultQueue + " is already the default", "keep default = true in one queue");
        } else if (isDefault) {
            defaultQueue = name;
        }
        Duration usual = table.time("default_walltime");
        JobLimits perJob = perJob(table, resources);
        Duration longest = perJob.walltime();
        if (usual != null && longest != null && usual.compareTo(longest) > 0) {
            table.refuse(
                    "default_walltime",
                    "default_walltime %s is above max_walltime %s"
                            .formatted(Times.format(usual), Times.format(longest)),
                    "lower the one or raise the other");
        }
        return QueueSpec.unlimited(name).with(it -> {
            it.isDefault = isDefault;
            it.fields = fields(table);
            it.defaults = new QueueSpec.Defaults(usual, table.size("default_memory"));
            it.aliases = NameLists.words(table, "aliases", MOST_ALIASES);
            it.perJob = perJob;
            it.priority = requireNonNullElse(priority(table), 0);
            it.access = new QueueSpec.Access(NameLists.someUsers(table), NameLists.someGroups(table));
            it.perUser = perUser(table, resources);
            it.total = new RunLimits(
                    table.count("max_total_running", 1, Integer.MAX_VALUE),
                    new Caps(resources.caps(table, "max_total_resources", Integer.MAX_VALUE)));
            it.takesJobs = requireNonNullElse(table.flag("enabled"), true);
            it.startsJobs = requireNonNullElse(table.flag("started"), true);
            it.rerunOnSilence = table.flag("rerun_on_silence");
            it.givingWay = givingWay(table);
        });
    }

    private static QueueSpec.GivingWay givingWay(Table table) {
        Duration grace = table.timeOrZero("grace");
        if (grace != null && grace.compareTo(Limits.LONGEST_GRACE) > 0) {
            table.refuse(
                    "grace",
                    "grace cannot be " + Times.format(grace),
                    "give at most " + Times.format(Limits.LONGEST_GRACE));
        }
        return new QueueSpec.GivingWay(table.choice("preempt", Preemption.Manner.class), grace);
    }

    static @Nullable Integer priority(Table table) {
        return table.count("priority", -MOST_PRIORITY, MOST_PRIORITY);
    }

    static JobLimits perJob(Table table, ResourceTables resources) {
        String key = "max_resources";
        Map<String, Long> caps = resources.caps(table, key, Limits.PROCESSORS_PER_JOB);
        Long processors = table.number("max_processors", 1, Limits.PROCESSORS_PER_JOB);
        ResourceTables.merge(table, key, caps, Amounts.PROCESSORS, "max_processors", processors);
        return new JobLimits(new Caps(caps), table.time("max_walltime"));
    }

    static RunLimits perUser(Table table, ResourceTables resources) {
        String key = "max_user_resources";
        Map<String, Long> caps = resources.caps(table, key, Integer.MAX_VALUE);
        Long processors = table.number("max_user_processors", 1, Integer.MAX_VALUE);
        Long gpus = table.number("max_user_gpus", 0, Integer.MAX_VALUE);
        ResourceTables.merge(table, key, caps, Amounts.PROCESSORS, "max_user_processors", processors);
        ResourceTables.merge(table, key, caps, Amounts.GPUS, "max_user_gpus", gpus);
        return new RunLimits(table.count("max_running", 1, Integer.MAX_VALUE), new Caps(caps));
    }

    List<String> fields(Table table) {
        List<String> names = table.list("fields", String.class, "[\"a\", \"b\"]");
        if (names == null) {
            return List.of();
        }
        if (names.isEmpty()) {
            table.refuse("fields", "fields is empty", "name some, or leave the key out to allow all");
        }
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!seen.add(name)) {
                table.refuse("fields", "field " + Problems.quote(name) + " is listed twice", "remove one");
            } else if (!fieldNames.contains(name)) {
                Optional<String> advice =
                        suggestions++ < MOST_SUGGESTIONS ? Spelling.suggestion(name, fieldNames) : Optional.empty();
                table.refuse(
                        "fields", "unknown field " + Problems.quote(name), advice.orElse("declare it in a [[field]]"));
            }
        }
        return names;
    }
}
