package symq.sitefile;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.resource.Amounts;
import symq.model.site.Catalog;
import symq.model.site.ResourceSpec;
import symq.model.text.Spelling;

/** Reads the {@code [resource.NAME]} tables, {@code ignore} and {@code qos}, and the keys that give amounts of resources. */
final class ResourceTables {
    private static final int MOST_RESOURCES = 1000;
    private static final int MOST_WORDS = 1000;
    private static final long MOST_PIECES = 1_000_000_000_000L;
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_-]{0,63}");

    /** The words that jobs' requests give a meaning to, with the name under which limits know each, if they do. */
    private static final Map<String, String> RESERVED = reserved();

    /** The values of {@code kind}. */
    enum Kind {
        COUNT,
        SIZE
    }

    private final Catalog catalog;
    private final Map<String, ResourceSpec> byName = new HashMap<>();

    /** Those whose {@code kind} is wrong, which would make each of their amounts look wrong too. */
    private final Set<String> ofUnknownKind = new HashSet<>();

    ResourceTables(Table top) {
        List<ResourceSpec> resources = top.named("resource", "[resource.NAME]", "a resource", this::resource);
        if (resources.size() > MOST_RESOURCES) {
            top.refuse("resource", "there are " + resources.size() + " resources", "keep to " + MOST_RESOURCES);
        }
        resources.forEach(resource -> byName.put(resource.name(), resource));
        catalog = new Catalog(resources, ignored(top), NameLists.words(top, "qos", MOST_WORDS));
    }

    static boolean isFreeName(String name) {
        return NAME.matcher(name).matches() && !RESERVED.containsKey(name);
    }

    Catalog catalog() {
        return catalog;
    }

    /** A field's {@code resources}. */
    Amounts ofField(Table field) {
        return Amounts.of(each(field, "resources", (table, name) -> {
            ResourceSpec resource = byName.get(name);
            if (resource == null) {
                table.refuse(
                        name,
                        name + " cannot be among a field's resources",
                        "give it with the field's own key, " + name);
            } else if (resource.isSiteWide()) {
                table.refuse(
                        name,
                        name + " is counted over the whole site, so a field cannot have some",
                        "remove it here, or remove the resource's count");
            } else {
                return amount(table, name, resource.unit());
            }
            return null;
        }));
    }

    /** A request could not tell a feature from a resource of the same name. */
    void checkFeatures(Table field, List<String> features) {
        for (String feature : features) {
            String name = feature.toLowerCase(Locale.ROOT);
            if (byName.containsKey(name) || catalog.ignored().contains(name)) {
                field.refuse(
                        "features",
                        "feature %s is also %s"
                                .formatted(feature, byName.containsKey(name) ? "a resource" : "in ignore"),
                        "give the two different names");
            }
        }
    }

    /** A table of limits such as {@code max_resources}. */
    Map<String, Long> caps(Table owner, String key, int mostProcessors) {
        return each(owner, key, (table, name) -> switch (name) {
            case Amounts.PROCESSORS -> table.number(name, 1, mostProcessors);
            case Amounts.MEMORY -> table.size(name);
            case Amounts.GPUS -> table.number(name, 0, Integer.MAX_VALUE);
            default -> amount(table, name, requireNonNull(byName.get(name)).unit());
        });
    }

    /** Reads the table under {@code key}, whose keys must be built-in or declared resources. */
    <T> Map<String, T> each(Table owner, String key, BiFunction<Table, String, @Nullable T> reader) {
        Map<String, T> read = new HashMap<>();
        owner.inline(key, "{ matlab = 2 }").ifPresent(table -> {
            for (String name : table.keys()) {
                if (ofUnknownKind.contains(name)) {
                    continue;
                }
                if (Amounts.BUILT_IN.contains(name) || byName.containsKey(name)) {
                    read.compute(name, (_, _) -> reader.apply(table, name));
                } else if (table.takesMoreProblems()) {
                    table.refuse(name, "unknown resource " + Problems.quote(name) + " in " + key, advice(name));
                }
            }
        });
        return read;
    }

    /** Adds what a key such as {@code max_processors} says of one resource to what the table under {@code key} says. */
    static <T> void merge(Table table, String key, Map<String, T> into, String name, String ownKey, @Nullable T value) {
        if (value != null && into.put(name, value) != null) {
            table.refuse(key, name + " is in " + key + ", and " + ownKey + " gives it too", "keep one of the two");
        }
    }

    private String advice(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        String builtIn = RESERVED.get(lower);
        if (builtIn != null) {
            return builtIn.isEmpty()
                    ? "only processors, memory, gpus and declared resources go there"
                    : "write " + builtIn;
        }
        return Spelling.suggestion(
                        name,
                        Stream.concat(Amounts.BUILT_IN.stream(), byName.keySet().stream())
                                .toList())
                .orElse("declare it with [resource." + (isFreeName(lower) ? lower : "NAME") + "]");
    }

    private ResourceSpec resource(String name, Table table) {
        TableKeys.RESOURCE.check(table);
        String lower = name.toLowerCase(Locale.ROOT);
        String refusal = "a resource cannot be named " + Problems.quote(name);
        if (RESERVED.containsKey(lower)) {
            table.refuseWhole(refusal + ", which already has a meaning in a job's request", "choose another name");
        } else if (Limits.isName(name) && !NAME.matcher(lower).matches()) {
            table.refuseWhole(refusal, "use letters, digits, '_' and '-', starting with a letter");
        } else if (Limits.isName(name) && !name.equals(lower)) {
            table.refuseWhole(Problems.quote(name) + " is in the wrong letter case", "write " + lower);
        }
        Kind kind = table.choice("kind", Kind.class);
        if (kind == null && table.has("kind")) {
            ofUnknownKind.add(name);
        }
        var unit = kind == Kind.SIZE ? ResourceSpec.Unit.BYTES : ResourceSpec.Unit.PIECES;
        return new ResourceSpec(name, unit, ofUnknownKind.contains(name) ? null : amount(table, "count", unit));
    }

    private static @Nullable Long amount(Table table, String key, ResourceSpec.Unit unit) {
        if (unit == ResourceSpec.Unit.BYTES) {
            return table.sizeOrZero(key);
        }
        if (table.holdsSize(key)) {
            table.refuse(
                    key,
                    key + " is a size, but the resource is counted in pieces",
                    "give a whole number, or give the resource kind = \"size\"");
            return null;
        }
        return table.number(key, 0, MOST_PIECES);
    }

    private List<String> ignored(Table top) {
        List<String> names = NameLists.words(top, "ignore", MOST_WORDS);
        for (String name : names) {
            String lower = name.toLowerCase(Locale.ROOT);
            if (RESERVED.containsKey(lower)) {
                top.refuse(
                        "ignore", lower + " has a meaning in symq, so it cannot be ignored", "take it out of ignore");
            } else if (byName.containsKey(lower)) {
                top.refuse(
                        "ignore",
                        lower + " is both declared and ignored",
                        "take it out of ignore, or remove the resource");
            } else if (!name.equals(lower)) {
                top.refuse("ignore", Problems.quote(name) + " is in the wrong letter case", "write " + lower);
            }
        }
        return names;
    }

    private static Map<String, String> reserved() {
        Map<String, String> words = new HashMap<>();
        Map.of(
                        Amounts.PROCESSORS,
                        "processors processor ncpus cpu cpus procs ppn",
                        Amounts.MEMORY,
                        "memory mem",
                        Amounts.GPUS,
                        "gpus ngpus gpu",
                        "",
                        "select nodes nodect place exclusive excl exclude none host h hostname vnode hostlist feature features qos"
                                + " mpiprocs ompthreads gpu_model gpu_mem gpu_share walltime cput pcput file"
                                + " vmem pmem pvmem mem_free m_mem_free virtual_free vf mf")
                .forEach((name, spellings) -> Stream.of(spellings.split(" ")).forEach(word -> words.put(word, name)));
        for (String limit :
                "rt cpu vmem data rss fsize stack core descriptors maxproc memorylocked locks".split(" ", -1)) {
            words.put("h_" + limit, "");
            words.put("s_" + limit, "");
        }
        return Map.copyOf(words);
    }
}
