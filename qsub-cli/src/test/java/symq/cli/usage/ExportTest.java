package symq.cli.usage;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExportTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "=1+1|'=1+1",
                "+1|'+1",
                "-1|'-1",
                "@SUM(A1)|'@SUM(A1)",
                "` =1`|\"' =1\"",
                "a;=1|\"a;=1\"",
                "a,\"b\"|\"a,\"\"b\"\"\"",
                "<script>|<script>",
                "расчёт|расчёт"
            })
    void textStaysTextInASpreadsheet(String text, String cell) {
        assertThat(Export.csv(text)).isEqualTo(cell);
    }

    @Test
    void controlCharactersAreMadeVisible() {
        assertThat(Export.csv("\t=1\r\n\033[2J").chars()).noneMatch(Character::isISOControl);
    }

    @Test
    void numbersStayNumbers() {
        assertThat(Export.csv(-29)).isEqualTo("-29");
        assertThat(Export.csv(Export.seconds(3_600_000))).isEqualTo("3600");
    }
}
