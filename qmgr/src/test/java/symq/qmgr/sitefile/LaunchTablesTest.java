package symq.qmgr.sitefile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import symq.model.State;
import symq.model.site.LaunchKey;
import symq.model.site.Site;

class LaunchTablesTest {
    private static final String SITE = """
            field = [{name = "a", class = "smp"}, {name = "b"}]
            queue.onlyb.fields = ["b"]
            [launch."old.run"]
            """;

    @Test
    void readsEveryKeyAndPrintsItBack() {
        Site site = parse("""
                memory = "64mb"
                fields = ["a", "b"]
                class = "SMP"
                queue = "workq"
                env = { A = "x \\"y\\"\\n", N = 4, EMPTY = "" }
                wrapper = '''env B="1 2" '' $HOME\\ x'''
                """);

        assertThat(site.launchKeys())
                .containsExactly(new LaunchKey(
                        "old.run",
                        64L << 20,
                        List.of("a", "b"),
                        "smp",
                        "workq",
                        Map.of("A", "x \"y\"\n", "N", "4", "EMPTY", ""),
                        List.of("env", "B=1 2", "", "$HOME x")));
        State state = SiteFileTest.stateOf(site);
        assertThat(SiteFile.parse("site.toml", SiteText.render(state).getBytes(UTF_8)))
                .isEqualTo(site);
    }

    @Test
    void namesEachFaultWithItsLine() {
        Map.of(
                        "wraper = 'x'", "did you mean wrapper?",
                        "wrapper = ' '", "names no command",
                        "wrapper = 'env \"A'", "ends inside a quote",
                        "wrapper = [1]", "give a list",
                        "fields = ['c']", "unknown field",
                        "class = 'vector'", "no field has class vector",
                        "queue = 'only'", "did you mean onlyb?",
                        "queue = 'onlyb'\nclass = 'smp'", "may use none",
                        "env = {'A B' = 'x'}", "not a variable's name",
                        "env.A = \"\\u0000\"", "no NUL")
                .forEach((text, message) ->
                        assertThatThrownBy(() -> parse(text)).hasMessageContainingAll("site.toml:4:", message));
    }

    private static Site parse(String keys) {
        return SiteFile.parse("site.toml", (SITE + keys).getBytes(UTF_8));
    }
}
