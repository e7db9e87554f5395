package symq.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DigitsTest {
    @ParameterizedTest
    @CsvSource({"1, 1", "0000000000012, 12", "999999999, 999999999"})
    void readsNumbersInRange(String text, int number) {
        assertThat(Digits.atLeast(text, 1)).hasValue(number);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "0", "+1", "-1", " 1", "1.0", "\u0661", "1000000000", "4294967297", "18446744073709551617"})
    void refusesAnythingElse(String text) {
        assertThat(Digits.atLeast(text, 1)).isEmpty();
    }
}
