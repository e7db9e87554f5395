package symq.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndicesTest {
    @Property(seed = "1", tries = 500)
    void agreesWithAPlainSet(@ForAll long seed) {
        var random = new Random(seed);
        var expected = new TreeSet<Integer>();
        Indices indices = Indices.parse(randomList(random, expected));
        for (int step = 0; step < 4; step++) {
            assertThat(indices.stream().boxed().toList()).isEqualTo(List.copyOf(expected));
            assertThat(indices.size()).isEqualTo(expected.size());
            assertThat(indices.sound()).isTrue();
            assertThat(indices.lowest(3)).isEqualTo(expected.stream().limit(3).toList());
            assertThat(IntStream.range(-2, 130).filter(indices::has).boxed().toList())
                    .isEqualTo(List.copyOf(expected));
            if (!indices.none()) {
                assertThat(Indices.parse(indices.toString())).isEqualTo(indices);
            }
            var others = new TreeSet<Integer>();
            Indices other = Indices.parse(randomList(random, others));
            assertThat(indices.within(other).stream().boxed().toList())
                    .isEqualTo(expected.stream().filter(others::contains).toList());
            indices = indices.minus(other);
            expected.removeAll(others);
        }
    }

    @Test
    void aHugeRangeStaysAFewRuns() {
        Indices all = Indices.parse("0-999999999");
        assertThat(all.minus(Indices.parse("5, 10 - 999999998"))).hasToString("0-4,6-9,999999999");
        assertThat(Indices.parse("1-1000000").minus(Indices.parse("1-1000000:2")))
                .hasToString("2-1000000:2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                  | expected indices
            1-                  | expected indices
            1,,2                | expected indices
            1 2                 | expected indices
            -1                  | expected indices
            5-1                 | lower index
            1-5:0               | step
            1-1000000000        | highest index
            1-9999999,2-9999999 | overlap
            """)
    void saysWhatIsWrong(String text, String words) {
        assertThatThrownBy(() -> Indices.parse(text)).hasMessageContaining(words);
    }

    /** This would take hours if each blank were tried as the start of a run of them. */
    @Test
    void blanksCostOnlyTheirLength() {
        String blanks = " ".repeat(4 << 20);

        assertThat(Indices.parse("1" + blanks + "- 9 : 4")).hasToString("1-9:4");
        assertThatThrownBy(() -> Indices.parse("1" + blanks + "2")).hasMessageContaining("expected indices");
    }

    private static String randomList(Random random, Set<Integer> members) {
        var text = new StringJoiner(",");
        for (int runs = random.nextInt(1, 4); runs > 0; runs--) {
            int first = random.nextInt(80);
            int last = first + random.nextInt(45);
            int step = random.nextInt(1, 5);
            text.add(first + "-" + last + ":" + step);
            IntStream.iterate(first, index -> index <= last, index -> index + step)
                    .forEach(members::add);
        }
        return text.toString();
    }
}
