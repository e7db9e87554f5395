package symq.runfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.resource.Ranks;

class RunFileTest {
    private static final String BRIDGE = "# мастер\nmaster.860 | 10\n3:sl.860 +1\n2:sl1.860 +2\n";

    static RunFile parse(String text) {
        return RunFile.parse("a.run", text.getBytes(UTF_8));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "windows-1251", "KOI8-R"})
    void encodingsAndLineEndsReadAlike(String encoding) {
        for (String end : List.of("\n", "\r\n", "\r")) {
            for (String blank : List.of(" ", "\t", "\u00A0")) {
                byte[] bytes = BRIDGE.replace("\n", end).replace(" ", blank).getBytes(Charset.forName(encoding));
                assertThat(RunFile.parse("a.run", bytes).ranks().lines())
                        .containsExactly(
                                new Ranks.Line(2, 1, List.of(10), null),
                                new Ranks.Line(3, 3, List.of(), new Ranks.Wish(1, 10)),
                                new Ranks.Line(4, 2, List.of(), new Ranks.Wish(2, 10)));
            }
        }
        assertThat(parse("\uFEFF" + BRIDGE).ranks()).isEqualTo(parse(BRIDGE).ranks());
    }

    @Test
    void aWideEncodingIsNamedAsTheCause() {
        assertThatThrownBy(() -> RunFile.parse("a.run", BRIDGE.getBytes(Charset.forName("UTF-16"))))
                .hasMessageContainingAll("UTF-16", "save it as UTF-8");
    }

    @Test
    void aWishIsAnchoredByTheNearestPinnedLineUnlessItNamesAProcessor() {
        assertThat(parse("a +1\n2:b|7,3\n4:w | 20 +2\nc +0").ranks().lines())
                .extracting(Ranks.Line::wish)
                .containsExactly(new Ranks.Wish(1, null), null, new Ranks.Wish(2, 20), new Ranks.Wish(0, 7));
    }

    @Test
    void wordsAreQuotedAsInAShellAndNothingIsExpanded() {
        assertThat(parse("#PBS -l \\\n walltime=5\n'2:x' a\\ b \"c \\\" #\" '' $HOME +1 +x '+2'#no")
                        .commands())
                .containsExactly(List.of("2:x", "a b", "c \" #", "", "$HOME", "+1", "+x", "+2"));
    }

    @Test
    void aFaultShowsItsLineWithACaret() {
        assertThatThrownBy(() -> parse("a | 3\r\n2:b\t| 2-3\r\n"))
                .hasMessage("a.run:2: processor 3 is pinned twice, first on line 1\n    2:b | 2-3\n          ^");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            0:a; must be 1 or more
            -2:a; must be 1 or more
            1000000:a; at most 10000 processes
            99999999999999999999:a; at most 10000 processes
            a | 0-999999999; at most 10000 processors
            a | 99999999999; no site has
            2:a | 5-4; runs backwards
            3:a | 4; as many processors, not 1
            2:a | 4,5 +1; one processor as its anchor
            a +1 | 4; goes after the processor
            a | 4+1; put a blank
            a | 4 5; only +DISTANCE
            a | sort; no shell
            a +1.5; a wish is 0 to
            a "b; not closed
            3: +1; expected a program
            `# nothing`; lists no process
            """)
    void faultsAreNamed(String text, String problem) {
        assertThatThrownBy(() -> parse(text))
                .isInstanceOf(SourceException.class)
                .hasMessageContaining(problem);
    }

    @Test
    void whatIsWrittenWithAnySpacingIsReadBack() {
        for (int seed = 0; seed < 500; seed++) {
            var random = new Random(seed);
            Supplier<String> gap = () -> List.of("", " ", "\t ").get(random.nextInt(3));
            var text = new StringBuilder();
            var commands = new ArrayList<List<String>>();
            var pins = new ArrayList<List<Integer>>();
            for (int line = random.nextInt(1, 6); line > 0; line--) {
                int count = random.nextInt(1, 5);
                int first = 10 * line;
                String argument = noise(random, "a #|+:\"\\ж1", 6);
                boolean pinned = random.nextBoolean();
                text.append(gap.get() + count + gap.get() + ":" + gap.get() + "p '" + argument + "'" + gap.get());
                text.append(pinned ? "|" + gap.get() + first + gap.get() + "-" + (first + count - 1) : " +3");
                text.append(gap.get() + (random.nextBoolean() ? "# it's | 4\r\n\n" : "\n"));
                commands.addAll(Collections.nCopies(count, List.of("p", argument)));
                pins.add(pinned ? IntStream.range(first, first + count).boxed().toList() : List.of());
            }
            RunFile file = parse(text.toString());
            assertThat(file.commands()).as("seed %d", seed).isEqualTo(commands);
            assertThat(file.ranks().lines().stream().map(Ranks.Line::pins).toList())
                    .isEqualTo(pins);
        }
    }

    @Test
    void noiseIsReadOrRefusedAndNeverCrashes() {
        List<String> pieces =
                List.of(("#pragma streamap resource ~#pragma streamap resource 0:G~#PBS~\n~\n~\\~ ~     ~a~1~:~:G"
                                + "~|~+~-~,~'~\"~#~/~*~(~{~&~!~R\"(~\uD83D\uDE00~#if 0")
                        .split("~", -1));
        int read = 0;
        for (int seed = 0; seed < 20_000; seed++) {
            var random = new Random(seed);
            byte[] bytes = random.ints(random.nextInt(9), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining())
                    .getBytes(UTF_8);
            String name = List.of("a.run", "a.c", "a.f", "a.f90").get(seed % 4);
            try {
                RunFile file = name.equals("a.run")
                        ? RunFile.parse(name, bytes)
                        : parse("a").with(Pragmas.ofSource(name, bytes));
                assertThat(file.commands()).hasSize(file.ranks().size());
                read++;
            } catch (SourceException refused) {
                assertThat(refused).hasMessageStartingWith(name + ":");
            }
        }
        assertThat(read).isGreaterThan(500);
    }

    private static String noise(Random random, String alphabet, int longest) {
        return random.ints(random.nextInt(longest), 0, alphabet.length())
                .mapToObj(index -> alphabet.substring(index, index + 1))
                .collect(Collectors.joining());
    }
}
