package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;

/**
 * A copy of the built installation whose JVMs compile as late as Java's defaults have it. The real ones compile early,
 * which doubles the processor time of a daemon that lives for seconds. Nothing else differs.
 */
final class BriefInstallation {
    private static final String COPY = """
            rm -rf "$2"
            cp -a "$1" "$2"
            sed -Ei '/^-XX:(Tier[0-9]|\\+AOTCompileEagerly|\\+AOTReplayTraining)/d' "$2"/lib/{lasting,daemon}.args
            """;

    private BriefInstallation() {}

    static Path copyOf(Path built) {
        Path copy = built.resolveSibling("symq-for-tests");
        try {
            Process shell = new ProcessBuilder("/bin/bash", "-ec", COPY, "-", built.toString(), copy.toString())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            assertThat(shell.waitFor()).as("copying %s", built).isZero();
        } catch (IOException | InterruptedException failure) {
            throw new AssertionError("cannot copy " + built, failure);
        }
        return copy;
    }
}
