package symq.runfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PragmasTest {
    private static List<Integer> inRunFile(String clauses) {
        return RunFileTest.parse("#pragma streamap resource " + clauses + "\n12:a")
                .ranks()
                .withGpu();
    }

    private static List<Integer> inSource(String name, String text) {
        byte[] bytes = text.replace("@", "pragma streamap resource").getBytes(UTF_8);
        return RunFileTest.parse("12:a")
                .with(Pragmas.ofSource(name, bytes))
                .ranks()
                .withGpu();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            [0-7]:C, 8-11:G; [8, 9, 10, 11]
            1:g; [1]
            1.*:G; [1, 10, 11]
            .{1,2}:G \\d:c; [10, 11]
            (?:2|3) : G,3:C # why; [2]
            10 - 20:G; [10, 11]
            [[:digit:]]1:G; [11]
            """)
    void tasksAreNumbersRangesOrWholeMatches(String clauses, String expected) {
        assertThat(inRunFile(clauses)).hasToString(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            ''; expected TASKS:C
            1:X; the resource is C
            1 2:G; expected TASKS:C
            1,2:G; needs its own resource
            5-2:G; runs backwards
            0-99999999999:G; at most 10000
            12:G; names none of the job's processes, 0 to 11
            (1:G; missing closing )
            ((1{999}){999}){999}:G; 2000 characters in all
            """)
    void faultsAreNamed(String clauses, String problem) {
        assertThatThrownBy(() -> inRunFile(clauses))
                .hasMessageStartingWith("a.run:1: ")
                .hasMessageContaining(problem);
    }

    @Test
    void laterClausesWin() {
        for (int seed = 0; seed < 300; seed++) {
            var random = new Random(seed);
            var expected = new TreeSet<Integer>();
            var text = new StringBuilder("0:C");
            for (int clause = 0; clause < 5; clause++) {
                int first = random.nextInt(10);
                int last = random.nextInt(first, 10);
                boolean gpu = random.nextBoolean();
                text.append(List.of(" ", ",", ", \\\n ", "\n#pragma streamap resource ")
                        .get(random.nextInt(4)));
                text.append(random.nextBoolean() ? first + "-" + last : "[" + first + "-" + last + "]");
                text.append(gpu ? ":G" : ":c");
                expected.removeIf(task -> task >= first && task <= last);
                IntStream.rangeClosed(first, last).filter(_ -> gpu).forEach(expected::add);
            }
            assertThat(inRunFile(text.toString())).as("seed %d", seed).containsExactlyElementsOf(expected);
        }
    }

    @Test
    void cIsReadAsItsPreprocessorReadsIt() {
        assertThat(inSource("a.cu", """
                /*
                #@ 0:G
                */ // \\
                #@ 1:G
                auto s = R"x( )"
                #@ 2:G
                )x", t = "\\
                #@ 3:G /*";
                int n = 1'000; char q = '"'; /*
                #@ 4:G */
                #if 0
                #ifdef X
                #endif
                #@ 5:G
                #else
                  # @ 6:G, /* 7:G
                  */ 8:G \\
                   1\\
                0:G // 11:G
                #endif
                #pragma omp parallel
                """)).containsExactly(6, 8, 10);
    }

    @Test
    void fortranIsReadInBothForms() {
        assertThat(inSource("a.F90", """
                ! #@ 0:G
                s = 'a' // 'b /* &
                #@ 1:G'
                #@ 2:G, & ! 3:G
                   & 4:G \\
                   5:G
                """)).containsExactly(2, 4, 5);
        assertThat(inSource("a.f", """
                C     #@ 0:G it's
                      CALL X(
                     #@ 1:G
                #@ 2:G,
                     + 3:G
                      END
                """)).containsExactly(2, 3);
    }

    @Test
    void anyBlankMayFollowAnAmpersand() {
        assertThat(inSource("a.f90", "s = 'a &\u00a0\n#@ 1:G'\n#@ 2:G, &\u00a0! why\n & 4:G\n"))
                .containsExactly(2, 4);
    }

    /** This would take many minutes if the directive were copied for each of its lines. */
    @Test
    void continuationLinesCostOnlyTheirLength() {
        assertThat(inSource("a.f", "#@ 2:G,\n" + "     +  &\n".repeat(800_000) + "     + 3:G\n"))
                .containsExactly(2, 3);
    }

    @Test
    void aFaultOnAContinuationLineIsShownThere() {
        assertThatThrownBy(() -> inSource("a.c", "#@ 1:G \\\r\n  2:Q\r\n"))
                .hasMessage("a.c:2: the resource is C for a CPU or G for a GPU\n      2:Q\n        ^");
        assertThatThrownBy(() -> inSource("a.c", "// #@ 1:G")).hasMessageContaining("it has no '#pragma");
    }
}
