package symq.sitefile;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.resource.Amounts;
import symq.model.site.FieldSpec;

/** Reads the {@code [[field]]} tables. */
final class FieldTables {
    private static final List<String> CLASSES = List.of("smp", "multicore", "vector", "workstation");
    private static final int MOST_FEATURES = 100;
    private static final int MOST_GPU_SLOTS = 1024;
    private static final int MOST_FIELDS_PER_HOST = 1024;
    private static final int MOST_PROCESSORS = 100_000_000;

    private record Entry(FieldSpec spec, Table table) {}

    private FieldTables() {}

    static List<FieldSpec> read(Table top, ResourceTables resources) {
        Map<String, Entry> byName = new LinkedHashMap<>();
        for (Table table : top.tables("field")) {
            field(table, resources).ifPresent(spec -> {
                Entry earlier = byName.putIfAbsent(spec.name(), new Entry(spec, table));
                if (earlier != null) {
                    table.refuse(
                            "name",
                            "field %s is already declared on line %d"
                                    .formatted(spec.name(), earlier.table().lineOf("name")),
                            "give each field a name of its own");
                }
            });
        }
        List<Entry> all = List.copyOf(byName.values());
        all.stream()
                .collect(Collectors.groupingBy(entry -> entry.spec().host(), LinkedHashMap::new, Collectors.toList()))
                .forEach(FieldTables::checkHost);
        checkSpellings(all);
        checkSum(
                all,
                "the site",
                "processors",
                spec -> requireNonNullElse(spec.stated().processors(), 0),
                MOST_PROCESSORS);
        return all.stream().map(Entry::spec).toList();
    }

    private static Optional<FieldSpec> field(Table table, ResourceTables resources) {
        TableKeys.FIELD.check(table);
        String name = table.name("name");
        String host = table.name("host");
        Integer processors = table.count("processors", 1, Limits.PROCESSORS_PER_HOST);
        Long memory = table.size("memory");
        Integer gpus = table.count("gpus", 0, Limits.GPUS_PER_HOST);
        String model = table.text("gpu_model");
        Long gpuMemory = table.size("gpu_memory");
        int slots = requireNonNullElse(table.count("gpu_slots", 1, MOST_GPU_SLOTS), 1);
        boolean exclusive = requireNonNullElse(table.flag("exclusive"), false);
        var traits = new FieldSpec.Traits(
                machineClass(table),
                table.name("cluster"),
                table.factor("speed"),
                LinkTables.ofField(table, processors));
        Amounts amounts = resources.ofField(table);
        List<String> features = NameLists.words(table, "features", MOST_FEATURES);
        resources.checkFeatures(table, features);
        List<String> owners = NameLists.users(table, "owners");
        if (!table.has("name") && !table.has("host")) {
            table.refuse("name", "this field has neither a name nor a host", "add host = \"HOSTNAME\"");
        }
        return Optional.ofNullable(name == null ? host : name)
                .map(either -> new FieldSpec(
                        either,
                        requireNonNullElse(host, either),
                        new FieldSpec.Stated(processors, memory, gpus, model, gpuMemory),
                        slots,
                        exclusive,
                        amounts,
                        features,
                        traits,
                        owners));
    }

    static @Nullable String machineClass(Table table) {
        String given = table.text("class");
        String lower = given == null ? null : given.toLowerCase(Locale.ROOT);
        if (lower != null && !CLASSES.contains(lower)) {
            table.refuse(
                    "class", "unknown class " + Problems.quote(lower), "give one of " + String.join(", ", CLASSES));
        }
        return lower;
    }

    /** A job that asks for {@code ib} would never get the field that has {@code IB}. */
    private static void checkSpellings(List<Entry> fields) {
        Map<String, String> first = new HashMap<>();
        for (Entry entry : fields) {
            for (String feature : entry.spec().features()) {
                String earlier = first.putIfAbsent(feature.toLowerCase(Locale.ROOT), feature);
                if (earlier != null
                        && !earlier.equals(feature)
                        && !entry.spec().features().contains(earlier)) {
                    entry.table()
                            .refuse(
                                    "features",
                                    "feature %s is spelt %s in an earlier field".formatted(feature, earlier),
                                    "use one letter case in all fields");
                }
            }
        }
    }

    private static void checkHost(String host, List<Entry> fields) {
        for (Entry entry : fields) {
            if (fields.size() > 1 && !entry.table().has("processors")) {
                entry.table()
                        .refuse(
                                "name",
                                "field %s shares host %s with other fields but has no processors"
                                        .formatted(entry.spec().name(), host),
                                "add processors = N");
            }
        }
        String where = "host " + host;
        checkSum(
                fields,
                where,
                "processors",
                spec -> requireNonNullElse(spec.stated().processors(), 0),
                Limits.PROCESSORS_PER_HOST);
        checkSum(fields, where, "gpus", spec -> requireNonNullElse(spec.stated().gpus(), 0), Limits.GPUS_PER_HOST);
        checkSum(fields, where, "fields", _ -> 1, MOST_FIELDS_PER_HOST);
    }

    private static void checkSum(
            List<Entry> fields, String where, String what, ToLongFunction<FieldSpec> each, int most) {
        long sum = fields.stream().map(Entry::spec).mapToLong(each).sum();
        if (sum > most) {
            fields.getLast()
                    .table()
                    .refuse(what, "%s has %d %s in all".formatted(where, sum, what), "declare at most " + most);
        }
    }
}
