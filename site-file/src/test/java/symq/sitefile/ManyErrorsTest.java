package symq.sitefile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file that is wrong throughout is refused from its beginning. Work is counted in the bytes that it allocates. */
class ManyErrorsTest {
    @ParameterizedTest
    @ValueSource(strings = {"name: lab\n", "= = =\n", "name = \"lab\"\n"})
    void theRestOfTheFileIsNotParsed(String line) {
        assertThat(refusal(line.repeat(1000))).hasSize(21).last().asString().startsWith("and more problems");
        String text = line.repeat(100_000);
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();

        List<String> lines = refusal(text);

        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(100L * text.length());
        assertThat(lines).isEqualTo(refusal(line.repeat(30)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[|\"ann\", # first\n|]",
                "[|[1,\n2],\n|]",
                "[|{ a = 1.5, b = [\"x\"] },\n|]",
                "[|'''a\n= b''',\n|]",
                "[|1979-05-27 07:32:00,\n|]",
                "'''|env = \\\n|'''",
                "\"\"\"|= \\u00e9 \\\n|\"\"\""
            })
    void aSoundFileIsTakenWhereverItsBeginningsEnd(String openingItemAndClosing) {
        String[] parts = openingItemAndClosing.split("\\|", -1);
        String value = parts[0] + parts[1].repeat(2500 / parts[1].length()) + parts[2];
        for (int shift = 0; shift < parts[1].length(); shift++) {
            String text = " ".repeat(shift) + "key = " + value + " #" + "-".repeat(6000);

            assertThat(TomlSyntax.parse(text.getBytes(UTF_8), new Problems("site.toml"))
                            .keys())
                    .containsOnly("key");
        }
    }

    @Test
    void unknownKeysAreNotCheckedBeyondThoseThatAreShown() {
        String text =
                IntStream.range(0, 5000).mapToObj("key%d = 1\n"::formatted).collect(joining());
        Table top = TomlSyntax.parse(text.getBytes(UTF_8), new Problems("site.toml"));
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();

        TableKeys.TOP.check(top);

        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(100L * text.length());
        assertThat(refusal(text)).hasSize(21).first().asString().contains(":1: unknown key \"key0\"");
    }

    private static List<String> refusal(String text) {
        return catchThrowable(() -> SiteFiles.parse(text)).getMessage().lines().toList();
    }
}
