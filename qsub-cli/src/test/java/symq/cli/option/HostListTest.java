package symq.cli.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import symq.cli.command.Failure;
import symq.model.Limits;

class HostListTest {
    private static List<String> read(String text) {
        return HostList.read(text, why -> new Failure(Failure.USAGE, why));
    }

    @Test
    void rangesMultiplyAndKeepTheirWidth() {
        assertThat(read("login+n[08-10,3],r[1-2]c[1-2].lab n3"))
                .containsExactly("login", "n08", "n09", "n10", "n3", "r1c1.lab", "r1c2.lab", "r2c1.lab", "r2c2.lab");
    }

    @Property(seed = "1", tries = 200)
    void aRangeIsEachOfItsNumbers(
            @ForAll @IntRange(max = 150) int first,
            @ForAll @IntRange(max = 30) int more,
            @ForAll @IntRange(min = 1, max = 4) int width) {
        String number = "%0" + width + "d";
        assertThat(read("n[" + number.formatted(first) + "-" + number.formatted(first + more) + "]"))
                .isEqualTo(IntStream.rangeClosed(first, first + more)
                        .mapToObj(each -> "n" + number.formatted(each))
                        .toList());
    }

    @Property(seed = "1", tries = 1000)
    void anyTextGivesNamesOrIsRefused(
            @ForAll @Chars({'n', '1', '2', '[', ']', '-', ',', '+'}) @StringLength(max = 9) String text) {
        try {
            assertThat(read(text)).isNotEmpty().allMatch(Limits::isName).doesNotHaveDuplicates();
        } catch (Failure refused) {
            assertThat(refused.getMessage()).containsAnyOf("expected names of hosts", "backwards", "the limit is");
        }
    }

    @Test
    void aHugeListIsRefusedUnmade() {
        assertThatThrownBy(() -> read("n[1-999999999]x[1-999999999]")).hasMessageContaining("the limit is 10000 hosts");
        assertThatThrownBy(() -> read("n" + "[1]".repeat(100_000))).isInstanceOf(Failure.class);
    }
}
