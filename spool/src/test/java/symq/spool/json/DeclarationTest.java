package symq.spool.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import symq.model.host.Report;
import symq.model.host.StepBook;
import symq.model.host.StepRequest;
import symq.model.host.Task;
import symq.model.orders.Orders;
import symq.spool.hosts.HostFiles;
import symq.spool.hosts.Startups;
import symq.spool.ledger.CheckpointCodec;
import symq.spool.ledger.Entry;
import symq.spool.ledger.Families;
import symq.spool.ledger.History;
import symq.spool.requests.Inbox;
import symq.spool.store.FormatFile;
import tools.jackson.core.JacksonException;

/** Holds {@link Format2} against the types that are written. */
class DeclarationTest {
    static final Map<String, Class<?>> BODIES = new TreeMap<>(Map.ofEntries(
            Map.entry("format", FormatFile.class),
            Map.entry("entry", Entry.class),
            Map.entry("index", History.Index.class),
            Map.entry("state", CheckpointCodec.Heading.class),
            Map.entry("jobs", Families.class),
            Map.entry("inbox", Inbox.Content.class),
            Map.entry("task", Task.class),
            Map.entry("stepRequest", StepRequest.class),
            Map.entry("steps", StepBook.class),
            Map.entry("stepPage", StepBook.Page.class),
            Map.entry("orders", Orders.class),
            Map.entry("report", Report.class),
            Map.entry("heartbeat", HostFiles.Heartbeat.class),
            Map.entry("startup", Startups.Overrides.class)));

    record Parcel(int weight, @Nullable String note, List<Tag> tags) {}

    enum Tag {
        FRAGILE
    }

    @Test
    void allThatIsWrittenIsDeclared() {
        assertThat(String.join("\n", edits(Format.CURRENT, BODIES.values())))
                .as("edits to Format2.java; a name that came after the last release needs its @level")
                .isEmpty();
    }

    @Test
    void whatIsWrongIsNamedWithItsRemedy() {
        var format = new Format("DeclarationTest.Parcel: mass tags@1=7\nGone: x");

        assertThat(edits(format, List.of(Parcel.class)))
                .containsExactly(
                        "in the line of DeclarationTest.Parcel, add: weight note?",
                        "in the line of DeclarationTest.Parcel, mass is not in Java; if it was renamed, write mass(newName)",
                        "in the line of DeclarationTest.Parcel, the default of tags does not fit its type",
                        "add the line: DeclarationTest.Tag: FRAGILE",
                        "no file holds a Gone; if it was renamed, rename its line");
    }

    /** The records, sealed interfaces and enums that these can hold, and these themselves. */
    static Set<Class<?>> typesIn(Collection<Class<?>> bodies) {
        var types = new LinkedHashSet<Class<?>>();
        bodies.forEach(body -> collect(body, types));
        return types;
    }

    private static List<String> edits(Format format, Collection<Class<?>> bodies) {
        var edits = new ArrayList<String>();
        var unused = new TreeSet<>(format.typeNames());
        for (Class<?> type : typesIn(bodies)) {
            String name = Format.nameOf(type);
            Map<String, String> words = wordsFor(type);
            if (unused.remove(name)) {
                mistakes(format, type, words).forEach(mistake -> edits.add("in the line of " + name + ", " + mistake));
            } else if (format.typeNames().contains(name)) {
                edits.add("two types are called " + name + "; rename one");
            } else if (!words.isEmpty()) {
                edits.add("add the line: " + name + ": " + String.join(" ", words.values()));
            }
        }
        unused.forEach(name -> edits.add("no file holds a " + name + "; if it was renamed, rename its line"));
        return edits;
    }

    private static List<String> mistakes(Format format, Class<?> type, Map<String, String> words) {
        Map<String, Declared> declared = format.declared(type);
        var mistakes = new ArrayList<String>();
        var missing = new LinkedHashMap<>(words);
        missing.keySet().removeAll(declared.keySet());
        if (!missing.isEmpty()) {
            mistakes.add("add: " + String.join(" ", missing.values()));
        }
        var onDisk = new HashSet<>(type.isRecord() ? Set.of(UnionBinding.TAG) : Set.of());
        for (Declared word : declared.values()) {
            if (!words.containsKey(word.javaName())) {
                mistakes.add("%s is not in Java; if it was renamed, write %s(newName)"
                        .formatted(word.javaName(), word.name()));
            } else if (!onDisk.add(word.name())) {
                mistakes.add("the name " + word.name() + " is taken");
            }
        }
        for (RecordComponent component : type.isRecord() ? type.getRecordComponents() : new RecordComponent[0]) {
            Optional.ofNullable(declared.get(component.getName()))
                    .flatMap(word -> mistake(format, word, component))
                    .ifPresent(mistakes::add);
        }
        return mistakes;
    }

    private static Optional<String> mistake(Format format, Declared word, RecordComponent component) {
        if (isNullable(component) != word.absence() instanceof Declared.Null) {
            return Optional.of(word.name() + (isNullable(component) ? " needs its ?" : " cannot be null"));
        }
        if (word.absence() instanceof Declared.Default(var json)) {
            try {
                byte[] bytes = json.getBytes(StandardCharsets.UTF_8);
                var _ = Format.read(bytes, 0, bytes.length, format.binding(component.getGenericType()));
            } catch (JacksonException | IllegalStateException misfit) {
                return Optional.of("the default of " + word.name() + " does not fit its type");
            }
        }
        boolean required = word.absence() instanceof Declared.Unstated
                && !(component.getGenericType() instanceof ParameterizedType);
        return required && word.level() > 0
                ? Optional.of(word.name() + " needs a default, for the files of lower levels")
                : Optional.empty();
    }

    /** By their names in Java. */
    private static Map<String, String> wordsFor(Class<?> type) {
        var words = new LinkedHashMap<String, String>();
        if (type.isRecord()) {
            for (RecordComponent component : type.getRecordComponents()) {
                words.put(component.getName(), component.getName() + (isNullable(component) ? "?" : ""));
            }
        } else if (type.isEnum()) {
            Stream.of(type.getEnumConstants())
                    .map(constant -> ((Enum<?>) constant).name())
                    .forEach(name -> words.put(name, name));
        } else {
            UnionBinding.members(type).stream()
                    .map(Class::getSimpleName)
                    .forEach(name -> assertThat(words.put(name, name))
                            .as("a second %s in %s", name, type)
                            .isNull());
        }
        return words;
    }

    private static void collect(Type type, Set<Class<?>> types) {
        if (type instanceof ParameterizedType generic) {
            assertThat(generic.getRawType()).as("%s", type).isIn(List.class, Map.class);
            Stream.of(generic.getActualTypeArguments()).forEach(part -> collect(part, types));
        } else if (type instanceof Class<?> plain && !Scalar.BY_TYPE.containsKey(plain) && types.add(plain)) {
            if (plain.isRecord()) {
                Stream.of(plain.getRecordComponents()).forEach(component -> collect(component.getGenericType(), types));
            } else if (!plain.isEnum()) {
                assertThat(plain).as("a type with a JSON form").isSealed();
                UnionBinding.members(plain).forEach(member -> collect(member, types));
            }
        }
    }

    private static boolean isNullable(RecordComponent component) {
        return component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }
}
