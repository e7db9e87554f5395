package symq.sitefile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.tomlj.Toml;

/** Blank lines and lines of comment never reach the parser, which is slow on runs of them. Nothing else may change. */
class EmptyLinesTest {
    @ParameterizedTest
    @ValueSource(strings = {"\n", " \t\n", "# host = \"n1\n", "  # Ann's ''' \"\"\"\n\n"})
    void aLongRunIsLeftOut(String line) {
        String run = line.repeat(20_000);
        String file = run + "name = 'lab' # '''\n" + run + "operators = [\n" + run + "\"ann\",\n" + run + "]\n" + run;

        assertThat(new CompactToml(file).text()).isEqualTo("name = 'lab' # '''\noperators = [\n\"ann\",\n]\n");
        assertThat(SiteFiles.parse(file).operators()).containsExactly("ann");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"\"\"\n\n# text\n\"\"\"",
                "\"\"\"a\\\"\"\"\n\n# text\n\\\\\"\"\"",
                "\"\"\"\"a\"\"\\\n\n# text\n\"\"\"\"\"",
                "'''\n\n# text \"\"\"\n\\'''",
                "'''''\n\n''''",
                "[\"'''\", '\"\"\"', \"\\\"#\", '', \"\", '''\n\n#''']"
            })
    void stringsKeepTheirLines(String value) {
        String setting = "key = " + value + "\n";
        assertThat(Toml.parse(setting).errors()).isEmpty();

        assertThat(new CompactToml(setting + "\n# gone\n" + setting).text()).isEqualTo(setting + setting);
    }

    @Test
    void problemsNameTheFilesOwnLines() {
        assertThat(refusal("# a\n\nname = '''\nlab'''\n\n# b\ncolour = 1\n")).contains(":7: ", "colour");
        assertThat(refusal("# a\n\nname = 'a'\n\n# b\nname = 'b'\n")).contains(":6: ", "defined at line 3,");
        assertThat(refusal("\n[[field]]\nhost = 'a'\n\n\n[[field]]\nhost = 'a'\n"))
                .containsPattern(":[67]: .* already declared on line [23]");
        assertThat(refusal("\n\n# \u0007\n")).contains(":3: ");
    }

    private static String refusal(String text) {
        return catchThrowable(() -> SiteFiles.parse(text)).getMessage();
    }
}
