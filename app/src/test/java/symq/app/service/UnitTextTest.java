package symq.app.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.model.text.OsText;

class UnitTextTest {
    private static final Path ETC = Path.of(System.getProperty("symq.checkout", ".."), "etc");
    private static final String ODD = "/a %h $HOME \"b\" 'c' \\ ; é\nKillMode=mixed";

    private final UnitText text = new UnitText("node1");
    private final String daemon =
            text.daemon("alpha", "symq-jobs.service", List.of(ODD, "start"), Map.of("SYMQ_SPOOL", ODD));

    @Test
    void pathsStayText() {
        assertThat(daemon.lines())
                .contains(
                        "ExecStart=/bin/sh -c 'exec \"$$@\"' symq"
                                + " \"/a %%h $$HOME \\\"b\\\" 'c' \\\\ ; é\\x0aKillMode=mixed\" \"start\"",
                        "Environment=\"SYMQ_SPOOL=/a %%h $HOME \\\"b\\\" 'c' \\\\ ; é\\x0aKillMode=mixed\"");
    }

    @Test
    void whatAUnitCannotSayIsRefused() {
        assertThatThrownBy(() -> new UnitText("node*").jobs()).hasMessageContaining("a machine called 'node*'");
        assertThatThrownBy(() -> text.daemon("a", "b", List.of(OsText.decode(new byte[] {-1})), Map.of()))
                .hasMessageContaining("not UTF-8");
    }

    @Test
    void bothUnitsRunOnOneMachineOnly() {
        assertThat(List.of(daemon, text.jobs()))
                .allSatisfy(unit -> assertThat(unit.lines().filter(line -> line.startsWith("Condition")))
                        .containsExactly("ConditionHost=|node1", "ConditionHost=|node1.*"));
    }

    @Test
    void aPersonalHostsUnitsTreatJobsAsASitesDo() throws IOException {
        assertThat(settings(text.jobs()))
                .containsExactlyInAnyOrderElementsOf(settings(Files.readString(ETC.resolve("symq-jobs.service"))));
        assertThat(settings(daemon))
                .contains("KillMode=process")
                .containsExactlyInAnyOrderElementsOf(settings(Files.readString(ETC.resolve("symq.service"))));
    }

    private static List<String> settings(String unit) {
        return unit.lines()
                .filter(line -> !line.matches(
                        "|#.*|(Description|Condition\\w+|Wants|After|WantedBy|Environment\\w*)=.*|ExecStart=.*symq.*"))
                .toList();
    }

    @Test
    void systemdFindsNoFaultInAnyUnit(@TempDir Path directory) throws IOException, InterruptedException {
        Path analyze = Path.of("/usr/bin/systemd-analyze");
        Assumptions.assumeTrue(Files.exists(analyze) || "true".equals(System.getenv("CI")), "needs systemd-analyze");
        Files.writeString(directory.resolve("symq.service"), daemon);
        Files.writeString(directory.resolve("symq-jobs.service"), text.jobs());

        for (var scope : Map.of("--system", ETC, "--user", directory).entrySet()) {
            var builder = new ProcessBuilder(
                            analyze.toString(), scope.getKey(), "verify", "./symq.service", "./symq-jobs.service")
                    .directory(scope.getValue().toFile())
                    .redirectErrorStream(true);
            builder.environment().putAll(Map.of("HOME", directory.toString(), "XDG_RUNTIME_DIR", directory.toString()));
            Process verify = builder.start();
            String said = new String(verify.getInputStream().readAllBytes(), UTF_8);

            assertThat(verify.waitFor()).as(said).isZero();
            // A line that systemd ignores earns only a warning.
            assertThat(said).doesNotContain("symq.service", "symq-jobs.service");
        }
    }
}
