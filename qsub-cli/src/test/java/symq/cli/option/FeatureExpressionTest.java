package symq.cli.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.cli.command.Failure;
import symq.model.resource.Features;

class FeatureExpressionTest {
    private static final List<String> NAMES = List.of("a", "b", "c", "d");

    private static Features read(String text) {
        return FeatureExpression.read(text, ',', why -> new Failure(Failure.USAGE, why));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {"a|b&c; (a|b)&c", "a&b|c; (a&b)|c", "a,b & ((c)); a&b&c", "a|(b|a); a|b"})
    void operatorsApplyFromLeftToRight(String text, String meaning) {
        assertThat(read(text).text()).isEqualTo(meaning);
    }

    @Property(seed = "1", tries = 300)
    void aConditionsTextMeansTheSame(
            @ForAll("conditions") Features condition, @ForAll @IntRange(max = 15) int present) {
        List<String> features = NAMES.stream()
                .filter(name -> (present >> NAMES.indexOf(name) & 1) == 1)
                .toList();
        assertThat(read(condition.text()).metBy(features)).isEqualTo(condition.metBy(features));
    }

    @Property(seed = "1", tries = 1000)
    void anyTextIsReadOrRefused(
            @ForAll @Chars({'a', 'b', '&', '|', '(', ')', ' ', ','}) @StringLength(max = 9) String text) {
        try {
            Features condition = read(text);
            assertThat(read(condition.text())).isEqualTo(condition);
        } catch (Failure refused) {
            assertThat(refused).hasMessageContaining("expected names of features");
        }
    }

    @Test
    void depthAndSizeHaveLimits() {
        assertThatThrownBy(() -> read("(".repeat(100_000))).hasMessageContaining("levels");
        assertThatThrownBy(() -> read("a" + "&b|c".repeat(20))).hasMessageContaining("levels");
        assertThatThrownBy(() -> read("a" + "|a".repeat(100_000))).hasMessageContaining("the limit is");
    }

    @Provide
    Arbitrary<Features> conditions() {
        return conditions(3);
    }

    private static Arbitrary<Features> conditions(int depth) {
        Arbitrary<Features> names = Arbitraries.of(NAMES).map(Features.Has::new);
        if (depth == 0) {
            return names;
        }
        Arbitrary<List<Features>> parts =
                conditions(depth - 1).list().ofMinSize(2).ofMaxSize(3);
        return Arbitraries.oneOf(names, parts.map(Features.AllOf::new), parts.map(Features.OneOf::new));
    }
}
