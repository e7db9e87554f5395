package symq.runfile.application;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import symq.model.Limits;
import symq.model.job.Application;
import symq.model.job.Component;
import symq.runfile.SourceException;

class ApplicationFileTest {
    private static final String CLEAN = """
            <application name="demo">
              <!-- фильтр -->
              <component name="b" run="ps" paradigm="C+OpenMP" granularity="medium" processors="8" work="40m"
                         urgent="false" command="./b  x &amp;&amp; echo 'да'"/>
              <component name="a" run="s" paradigm="C" granularity="fine" work="20s" command="./a"/>
              <connect from="a" to="b" data="500mb"/>
            </application>
            """;

    private static ApplicationFile parse(String text) {
        return ApplicationFile.parse("app.xml", text.getBytes(StandardCharsets.UTF_8));
    }

    /** The body begins on line 2. */
    private static String around(String body) {
        return "<application>\n" + body + "\n</application>";
    }

    private static String plain(String... names) {
        return Stream.of(names)
                .map(name -> "<component name='" + name + "' command='x'/>")
                .collect(Collectors.joining());
    }

    private static List<String> edges(ApplicationFile file) {
        Application application = file.application();
        return application.components().stream()
                .flatMap(to -> to.inputs().stream()
                        .map(input -> application.component(input.from()).name() + ">" + to.name()))
                .toList();
    }

    static Stream<byte[]> spellings() {
        Charset cyrillic = Charset.forName("windows-1251");
        return Stream.concat(
                Stream.of(
                                CLEAN,
                                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                                CLEAN.replace("\n", "\r"),
                                "\n\n<?xml version='1.0' encoding='UTF-16'?>" + CLEAN.replace("\n  ", "\n\n\t"),
                                CLEAN.replace("<component", "<Component")
                                        .replace("work=", "WORK = ")
                                        .replace("medium", " Medium "),
                                CLEAN.replace("C+OpenMP", "C + OpenMP")
                                        .replace("40m", "00:40:00")
                                        .replace("500mb", "500 MB"))
                        .map(text -> text.getBytes(StandardCharsets.UTF_8)),
                Stream.of(
                        CLEAN.getBytes(StandardCharsets.UTF_16),
                        ("\uFEFF" + CLEAN).getBytes(StandardCharsets.UTF_16LE),
                        ("<?xml version='1.0' encoding='UTF-16'?>" + CLEAN).getBytes(StandardCharsets.UTF_16LE),
                        ("<?xml version='1.0' encoding='windows-1251'?>\n" + CLEAN).getBytes(cyrillic)));
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void everySpellingReadsAlikeWithInputsFirst(byte[] content) {
        ApplicationFile file = ApplicationFile.parse("app.xml", content);

        assertThat(file.name()).contains("demo");
        assertThat(file.commands()).containsExactly("./a", "./b  x && echo 'да'");
        assertThat(file.application().components())
                .containsExactly(
                        new Component(
                                "a",
                                Component.Run.SERIAL,
                                "C",
                                Component.Granularity.FINE,
                                1,
                                Duration.ofSeconds(20),
                                true,
                                List.of()),
                        new Component(
                                "b",
                                Component.Run.SHARED_MEMORY,
                                "C+OpenMP",
                                Component.Granularity.MEDIUM,
                                8,
                                Duration.ofMinutes(40),
                                false,
                                List.of(new Component.Input(0, 500L << 20))));
    }

    @Test
    void aWrongDeclarationIsNamedAsTheCause() {
        for (byte[] content : List.of(
                ("<?xml version='1.0' encoding='UTF-16'?>" + CLEAN).getBytes(StandardCharsets.UTF_8),
                ("<?xml version='1.0' encoding='UTF-8'?>" + CLEAN).getBytes(StandardCharsets.UTF_16),
                ("<?xml version='1.0' encoding='x-none'?>" + CLEAN).getBytes(StandardCharsets.UTF_8))) {
            assertThatThrownBy(() -> ApplicationFile.parse("app.xml", content))
                    .hasMessageContainingAll("encoding that it declares", "save it as UTF-8");
        }
    }

    @Test
    void anUndeclaredEncodingIsHarmlessInACommentAndRefusedInACommand() {
        Charset koi = Charset.forName("KOI8-R");

        assertThat(ApplicationFile.parse("app.xml", CLEAN.replace("да", "yes").getBytes(koi))
                        .commands())
                .hasSize(2);
        assertThatThrownBy(() -> ApplicationFile.parse("app.xml", CLEAN.getBytes(koi)))
                .hasMessageContainingAll("app.xml:4:", "UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <component name='c' processors='0' command='x'/>                     | processors cannot be '0'
            <component name='c' processors='99999999999' command='x'/>           | a number from 1 to
            <component name='c' run='s' processors='2' command='x'/>             | a serial component
            <component name='c' granularity='fine' processors='2' command='x'/>  | a fine component
            <component name='c' procesors='2' command='x'/>                      | did you mean processors?
            <component name='c' work='soon' command='x'/>                        | a time such as
            <component name='c'/>                                                | needs command
            <component name='a' command='x'/>                                    | used twice
            <component name='../c' command='x'/>                                 | goes into file names
            <component name='c' command='x && y'/>                               | Write &amp; for &
            <connect from='b' to='a'/>                                           | closes a cycle, a -> b -> a
            <connect from='b' to='b'/>                                           | this is a cycle
            <connect from='b' to='nobody'/>                                      | nothing is named 'nobody'
            <connect from='a' to='b' data='lots'/>                               | a size such as
            <composite name='empty'/>                                            | holds no <component>
            stray                                                                | outside any tag
            """)
    void aFaultIsShownOnItsLine(String line, String words) {
        assertThatThrownBy(() -> parse(around(plain("a", "b") + "<connect from='a' to='b'/>\n" + line)))
                .isInstanceOf(SourceException.class)
                .hasMessageStartingWith("app.xml:3: ")
                .hasMessageContaining(words)
                .hasMessageEndingWith("^");
    }

    @Test
    void anEntityIsNeverRead(@TempDir Path directory) throws IOException {
        Path other = Files.writeString(directory.resolve("other.xml"), plain("a"));

        assertThatThrownBy(() -> parse(
                        "<!DOCTYPE application [<!ENTITY other SYSTEM '" + other.toUri() + "'>]>" + around("&other;")))
                .hasMessageStartingWith("app.xml:1: a DOCTYPE is not allowed");
    }

    @Test
    void aCompositeIsEnteredAtItsFirstComponentsAndLeftAtItsLast() {
        ApplicationFile file =
                parse(around(plain("in", "out") + "<connect from='in' to='g'/><connect from='g' to='out'/>"
                        + "<composite name='g'>" + plain("a", "b", "c") + "<connect from='a' to='b'/></composite>"));

        assertThat(edges(file)).containsExactlyInAnyOrder("in>a", "in>c", "a>b", "b>out", "c>out");
    }

    @Test
    void eachLimitIsStated() {
        String[] names = IntStream.rangeClosed(0, Limits.COMPONENTS)
                .mapToObj(n -> "c" + n)
                .toArray(String[]::new);
        String halves = "<composite name='x'>%s</composite><composite name='y'>%s</composite><connect from='x' to='y'/>"
                .formatted(plain(Arrays.copyOfRange(names, 0, 200)), plain(Arrays.copyOfRange(names, 200, 400)));

        assertThatThrownBy(() -> parse(around(plain(names)))).hasMessageContaining("limit is 500 components");
        assertThatThrownBy(() -> parse(around(halves))).hasMessageContaining("limit is 10000 connections");
        assertThatThrownBy(() -> parse(around("<composite>".repeat(1000)))).hasMessageContaining("nested 32 deep");
        assertThatThrownBy(() -> parse(" ".repeat(Limits.APPLICATION_BYTES + 1)))
                .hasMessageContaining("limit of 4mb");
    }

    @Test
    void aRandomGraphKeepsItsEdgesInAnyOrderOfWriting() {
        for (int seed = 0; seed < 200; seed++) {
            var random = new Random(seed);
            var lines = new ArrayList<String>();
            var expected = new ArrayList<String>();
            for (int to = 0, size = 1 + random.nextInt(12); to < size; to++) {
                lines.add(plain("c" + to));
                for (int from = 0; from < to; from++) {
                    if (random.nextInt(3) == 0) {
                        lines.add("<connect from='c%d' to='c%d'/>".formatted(from, to));
                        expected.add("c%d>c%d".formatted(from, to));
                    }
                }
            }
            Collections.shuffle(lines, random);

            ApplicationFile file = parse(around(String.join("\n", lines)));

            assertThat(edges(file)).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(expected);
            List<Component> components = file.application().components();
            assertThat(IntStream.range(0, components.size()))
                    .allMatch(index -> components.get(index).inputs().stream().allMatch(input -> input.from() < index));
        }
    }

    @Test
    void aDamagedFileIsReadOrRefusedAndNeverCrashes() {
        int refused = 0;
        for (int seed = 0; seed < 2000; seed++) {
            var random = new Random(seed);
            byte[] content = CLEAN.getBytes(StandardCharsets.UTF_8);
            for (int count = 1 + random.nextInt(3); count > 0; count--) {
                content[random.nextInt(content.length)] = (byte) random.nextInt(256);
            }
            try {
                assertThat(ApplicationFile.parse("app.xml", content).commands()).isNotEmpty();
            } catch (SourceException fault) {
                assertThat(fault).hasMessageStartingWith("app.xml:");
                refused++;
            }
        }
        assertThat(refused).isBetween(1, 1999);
    }
}
