package symq.app.resident;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.app.resident.Shell.Result;

/** The launcher in a mock checkout, whose mvn lays out {@code printenv} as the client. */
class LauncherTest {
    private static final String MVN = """
            #!/bin/bash
            echo "$*" >>"$HOME/builds"; cat; echo chatter
            [[ -z $BREAK ]] || { echo "$BREAK"; exit 1; }
            mkdir -p app/target/symq/{lib,libexec}
            ln -sf "$(type -P "${CLIENT:-printenv}")" app/target/symq/libexec/symq-client
            touch app/target/symq/lib/build-id
            """;

    @TempDir
    Path directory;

    private Shell shell;

    @BeforeEach
    void makeCheckout() throws Exception {
        Files.writeString(Files.createDirectory(directory.resolve("tools")).resolve("mvn"), MVN);
        var variables = Map.of(
                "PATH", "%1$s/a checkout/bin:%1$s/tools:%2$s".formatted(directory, System.getenv("PATH")),
                "HOME", directory.toString(),
                "REAL", System.getProperty("symq.checkout"),
                "V", "value");
        shell = new Shell(directory, variables);
        shell.text("""
                set -e; chmod +x tools/mvn; mkdir 'a checkout'; cd 'a checkout'
                mkdir -p .git app/src/main native/client; touch .git/index pom.xml native/build app/src/main/A.java
                cp -a "$REAL/bin" .; cp -a "$REAL/app/src/build" app/src
                find . -exec touch -h -d '2 hours ago' {} +
                """);
    }

    @Test
    void buildsOnceForTwoCallersAndSaysSoOnStderr() throws Exception {
        assertThat(shell.text("qsub V 2>>err & qstat V 2>>err; wait")).isEqualTo("value\nvalue\n");
        assertThat(directory.resolve("builds")).hasContent("-q -B -Dquick -Dmaven.test.skip package");
        assertThat(directory.resolve("err")).content().contains("building symq").doesNotContain("chatter");
    }

    @Test
    void buildLeavesStdinToTheCommand() throws Exception {
        assertThat(shell.text("echo script | CLIENT=cat qsub 2>/dev/null")).isEqualTo("script\n");
    }

    @Test
    void passesNameAndExportedFunctionsThroughALinkFromElsewhere() throws Exception {
        shell.text("qsub V");
        assertThat(shell.text("""
                f() { echo hi; }; export -f f; ln -s "$PWD/a checkout/bin/qsub" qdel
                env $'odd.name=\\xff' ./qdel 'BASH_FUNC_f%%' odd.name
                """)).isEqualTo("() {  echo hi\n}\n\u00ff\n");
        assertThat(shell.run("./qdel --nonsense").text()).startsWith("qdel: ");
    }

    @Test
    void rebuildsOnlyWhenASourceIsNewer() throws Exception {
        shell.text("qsub V");
        String age = "cd 'a checkout'; touch -d '1 hour ago' app/target/symq.stamp; touch .git/index; ";
        assertThat(shell.text(age + "qsub V")).isEqualTo("value\n");
        assertThat(shell.text(age + "touch app/src/main/A.java; qsub V")).contains("building symq");
    }

    @Test
    void failureShowsTheBuildsOutputAndWhatIsMissing() throws Exception {
        Result failed = shell.run("BREAK='Cannot find matching toolchain' qsub V");
        assertThat(failed.status()).isOne();
        assertThat(failed.text()).contains("Cannot find matching toolchain", "needs JDK 25");
        assertThat(shell.run("CC=no-cc qsub V"))
                .isEqualTo(new Result(1, "qsub: cannot build symq; install no-cc (a C compiler)\n"));
    }
}
