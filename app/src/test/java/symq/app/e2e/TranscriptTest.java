package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** That the differential test can fail. In these transcripts a semicolon ends a line. */
class TranscriptTest {
    private static final String SLURM = "$ a;> out;$ b;! one;! two;? 1";

    @ParameterizedTest
    @ValueSource(
            strings = {
                SLURM,
                "$ a;> out;$ b;! one: because;! a remedy;! two;? 1",
                "$ a;> other;~ a reason;= > other;$ b;! one;! two;? 1"
            })
    void takesExplanationsAndDeclaredDifferences(String symq) {
        assertThat(departures(symq)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "$ a;> out ;$ b;! one;! two;? 1",
                "$ a;> out;! a note;$ b;! one;! two;? 1",
                "$ a;> out;$ b;! two;! one;? 1",
                "$ a;> out;$ b;! one;! two",
                "$ a;> out",
                "$ a;> out;$ c;! one;! two;? 1",
                SLURM + ";$ c",
                "$ a;> third;~ a reason;= > other;$ b;! one;! two;? 1",
                "$ a;> out;~ a reason;= > out;$ b;! one;! two;? 1"
            })
    void findsAnyOtherDeparture(String symq) {
        assertThat(departures(symq)).hasSize(1);
    }

    @Test
    void showsBothAnswers() {
        assertThat(departures("$ a;> other;$ b;! one;! two;? 1")).containsExactly("$ a\nSlurm:\n> out\nsymq:\n> other");
    }

    private static List<String> departures(String symq) {
        return Transcript.parse(symq.replace(';', '\n')).departuresFrom(Transcript.parse(SLURM.replace(';', '\n')));
    }
}
