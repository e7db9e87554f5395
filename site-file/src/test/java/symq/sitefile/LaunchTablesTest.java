package symq.sitefile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static symq.sitefile.SiteFiles.printedAndRead;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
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
                check_messages = true
                """);

        assertThat(site.launchKeys())
                .containsExactly(new LaunchKey(
                        "old.run",
                        64L << 20,
                        List.of("a", "b"),
                        "smp",
                        "workq",
                        Map.of("A", "x \"y\"\n", "N", "4", "EMPTY", ""),
                        List.of("env", "B=1 2", "", "$HOME x"),
                        true));
        assertThat(printedAndRead(site)).isEqualTo(site);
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

    @Test
    void tooManyKeysAreRefusedUnread() {
        String keys = IntStream.range(0, 1000)
                .mapToObj(number -> "[launch.k" + number + "]\nnonsense = 1\n")
                .collect(Collectors.joining());

        assertThatThrownBy(() -> parse(keys))
                .hasMessageContaining("there are 1001 launch keys")
                .hasMessageNotContaining("nonsense");
    }

    private static Site parse(String keys) {
        return SiteFiles.parse(SITE + keys);
    }
}
