package symq.sitefile;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.site.FieldSpec;
import symq.model.site.JobLimits;
import symq.model.site.QueueSpec;
import symq.model.site.RunLimits;
import symq.model.text.Spelling;
import symq.model.text.Times;

/** Reads the {@code [queue.NAME]} tables, and the keys that modes share with them. */
final class QueueTables {

    private static final int MOST_PRIORITY = 1_000_000;
    /** Looking for the nearest name costs a pass over all fields. */
    private static final int MOST_SUGGESTIONS = 20;

    private final Set<String> fieldNames;
    private int suggestions;
    private @Nullable String defaultQueue;

    QueueTables(List<FieldSpec> fields) {
        fieldNames = fields.stream().map(FieldSpec::name).collect(Collectors.toSet());
    }

    static List<QueueSpec> read(Table top, List<FieldSpec> fields) {
        return top.named("queue", "[queue.NAME]", "a queue", new QueueTables(fields)::queue);
    }

    private QueueSpec queue(String name, Table table) {
        TableKeys.QUEUE.check(table);
        boolean isDefault = requireNonNullElse(table.flag("default"), false);
        if (isDefault && defaultQueue != null) {
            table.refuse(
                    "default", "queue " + defaultQueue + " is already the default", "keep default = true in one queue");
        } else if (isDefault) {
            defaultQueue = name;
        }
        Duration usual = table.time("default_walltime");
        Duration longest = table.time("max_walltime");
        if (usual != null && longest != null && usual.compareTo(longest) > 0) {
            table.refuse(
                    "default_walltime",
                    "default_walltime %s is above max_walltime %s"
                            .formatted(Times.format(usual), Times.format(longest)),
                    "lower the one or raise the other");
        }
        Integer mostProcessors = table.count("max_processors", 1, Limits.PROCESSORS_PER_JOB);
        RunLimits perUser = perUser(table);
        return QueueSpec.unlimited(name).with(it -> {
            it.isDefault = isDefault;
            it.fields = fields(table);
            it.defaults = new QueueSpec.Defaults(usual, table.size("default_memory"));
            it.perJob = new JobLimits(Caps.NONE.with(Amounts.PROCESSORS, mostProcessors), longest);
            it.priority = requireNonNullElse(priority(table), 0);
            it.access = new QueueSpec.Access(NameLists.someUsers(table), NameLists.someGroups(table));
            it.perUser = perUser;
            it.takesJobs = requireNonNullElse(table.flag("enabled"), true);
            it.startsJobs = requireNonNullElse(table.flag("started"), true);
            it.rerunOnSilence = table.flag("rerun_on_silence");
        });
    }

    static @Nullable Integer priority(Table table) {
        return table.count("priority", -MOST_PRIORITY, MOST_PRIORITY);
    }

    static RunLimits perUser(Table table) {
        return new RunLimits(
                table.count("max_running", 1, Integer.MAX_VALUE),
                Caps.NONE
                        .with(Amounts.PROCESSORS, table.count("max_user_processors", 1, Integer.MAX_VALUE))
                        .with(Amounts.GPUS, table.count("max_user_gpus", 0, Integer.MAX_VALUE)));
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
