package symq.spool.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Every name that a sample's list holds must keep its place, kind, default and level. A line is {@code HOLDER WORD
 * TYPE...}. Holders are only labels there, since the check follows names on disk from each kind of file, so Java's names
 * are free to change. {@code -Dnames=SAMPLE} writes the list of a new feature level.
 */
class KeptNamesTest {
    private static final Path SAMPLES = Path.of("src/test/resources");

    @Test
    void nothingThatWasDeclaredHasChanged() throws IOException {
        String rewritten = System.getProperty("names");
        if (rewritten != null) {
            Files.write(SAMPLES.resolve(rewritten).resolve("names.txt"), listing(Format.CURRENT));
        }

        try (Stream<Path> samples = Files.list(SAMPLES)) {
            assertThat(samples.filter(sample -> sample.getFileName().toString().startsWith("format-2")))
                    .isNotEmpty()
                    .allSatisfy(
                            sample -> assertThat(lost(Files.readAllLines(sample.resolve("names.txt")), Format.CURRENT))
                                    .isEmpty());
        }
    }

    @Test
    void aChangeOfNameDefaultOrLevelIsFound() {
        var changed = new Format(Format2.DECLARATION
                .replace("memory(memoryBytes)", "memoryBytes")
                .replace("rerunnable=true", "rerunnable=false")
                .replace("Policy: FIFO", "Policy: FIFO@1"));

        assertThat(lost(listing(Format.CURRENT), changed))
                .containsExactlyInAnyOrder("Amounts memory=0 LONG", "Demand rerunnable=true BOOLEAN", "Policy FIFO");
    }

    @Test
    void aRenameInJavaIsNot() {
        List<String> before = listing(Format.CURRENT).stream()
                .map(line -> line.replaceAll("(^| )Chunk( |$)", "$1Piece$2"))
                .toList();

        assertThat(before).contains("Piece count=1 INT");
        assertThat(lost(before, Format.CURRENT)).isEmpty();
    }

    private static List<String> listing(Format format) {
        var lines = new ArrayList<String>();
        Stream.concat(Stream.of(Object.class), DeclarationTest.typesIn(DeclarationTest.BODIES.values()).stream())
                .forEach(type -> words(format, type)
                        .forEach((word, parts) -> lines.add(Stream.concat(
                                        Stream.of(label(type), word),
                                        parts.stream().map(KeptNamesTest::label))
                                .collect(Collectors.joining(" ")))));
        lines.sort(null);
        return lines;
    }

    private static Set<String> lost(List<String> kept, Format format) {
        record Pair(String label, Class<?> type) {}
        Map<String, List<List<String>>> byHolder =
                kept.stream().map(line -> List.of(line.split(" "))).collect(Collectors.groupingBy(List::getFirst));
        var lost = new TreeSet<String>();
        var pairs = new ArrayList<>(List.of(new Pair(label(Object.class), Object.class)));
        for (int next = 0; next < pairs.size(); next++) {
            Pair pair = pairs.get(next);
            for (List<String> line : byHolder.getOrDefault(pair.label(), List.of())) {
                List<Class<?>> parts = words(format, pair.type()).get(line.get(1));
                boolean same = parts != null && parts.size() == line.size() - 2;
                for (int i = 0; same && i < parts.size(); i++) {
                    var inner = new Pair(line.get(i + 2), parts.get(i));
                    if (isPlain(inner.type())) {
                        same = label(inner.type()).equals(inner.label());
                    } else if (Stream.of(Scalar.values())
                            .anyMatch(scalar -> scalar.name().equals(inner.label()))) {
                        same = false;
                    } else if (!pairs.contains(inner)) {
                        pairs.add(inner);
                    }
                }
                if (!same) {
                    lost.add(String.join(" ", line));
                }
            }
        }
        return lost;
    }

    /** Each with the type that it stands for, in prefix order. {@code Object} holds the kinds of file. */
    private static Map<String, List<Class<?>>> words(Format format, Class<?> type) {
        var words = new HashMap<String, List<Class<?>>>();
        if (type == Object.class) {
            DeclarationTest.BODIES.forEach((kind, body) -> words.put(kind, List.of(body)));
            return words;
        }
        var held = new HashMap<String, Type>();
        if (type.isRecord()) {
            for (RecordComponent component : type.getRecordComponents()) {
                held.put(component.getName(), component.getGenericType());
            }
        } else if (!type.isEnum()) {
            UnionBinding.members(type).forEach(member -> held.put(member.getSimpleName(), member));
        }
        format.declared(type)
                .forEach((javaName, word) -> words.put(
                        onDisk(word),
                        Stream.ofNullable(held.get(javaName))
                                .flatMap(KeptNamesTest::parts)
                                .toList()));
        return words;
    }

    private static String onDisk(Declared word) {
        return (word.spread() ? "*" : word.name())
                + (word.level() == 0 ? "" : "@" + word.level())
                + switch (word.absence()) {
                    case Declared.Unstated _ -> "";
                    case Declared.Null _ -> "?";
                    case Declared.Default(var json) -> "=" + json;
                };
    }

    private static Stream<Class<?>> parts(Type type) {
        return type instanceof ParameterizedType generic
                ? Stream.concat(
                        parts(generic.getRawType()),
                        Stream.of(generic.getActualTypeArguments()).flatMap(KeptNamesTest::parts))
                : Stream.of((Class<?>) type);
    }

    private static boolean isPlain(Class<?> type) {
        return Scalar.BY_TYPE.containsKey(type) || type == List.class || type == Map.class;
    }

    private static String label(Class<?> type) {
        return Scalar.BY_TYPE.containsKey(type) ? Scalar.BY_TYPE.get(type).name() : Format.nameOf(type);
    }
}
