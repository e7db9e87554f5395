package symq.model.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
    @Property(seed = "1", tries = 2000)
    void anyBytesSurviveTheTripThroughAString(@ForAll byte[] bytes) {
        String text = OsText.decode(bytes);

        assertThat(OsText.encode(text)).isEqualTo(bytes);
        assertThat(new String(text.getBytes(UTF_8), UTF_8))
                .as("well-formed, so JSON can hold it")
                .isEqualTo(text);
        assertThat(OsText.printable(text).chars()).noneMatch(Character::isISOControl);
    }

    @Test
    void theEscapeCharactersThemselvesSurvive() {
        byte[] bytes = (Character.toString(0x10FEFF) + "\uFFFD é").getBytes(UTF_8);

        assertThat(OsText.encode(OsText.decode(bytes))).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({"2GB,2gb", "2048m,2gb", "1.5gb,1536mb", "64,64b", "1kw,8kb", "4GiB,4gb", "0,0b", "1024pb,1024pb"})
    void sizes(String typed, String shown) {
        assertThat(Sizes.format(Sizes.parse(typed).orElseThrow())).isEqualTo(shown);
    }

    @ParameterizedTest
    @CsvSource({
        "90:00,01:30:00",
        "5400,01:30:00",
        "2:12:00:00,60:00:00",
        "100:0:0,100:00:00",
        "1h30m,01:30:00",
        "7D,168:00:00",
        "1500ms,00:00:01"
    })
    void times(String typed, String shown) {
        assertThat(Times.format(Times.parse(typed).orElseThrow())).isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "lots", "-1", "1e3", "1:", "99999999999999999999pb", "9999999999d"})
    void nonsenseIsNeitherASizeNorATime(String typed) {
        assertThat(Sizes.parse(typed)).isEmpty();
        assertThat(Times.parse(typed)).isEmpty();
    }

    @Test
    void onlyANearWordIsSuggested() {
        List<String> known = List.of("walltime", "mem", "ncpus");

        assertThat(Spelling.nearest("WALTIME", known)).contains("walltime");
        assertThat(Spelling.nearest("npcus", known)).contains("ncpus");
        assertThat(Spelling.nearest("jobfs", known)).isEmpty();
    }
}
