package symq.runfile;

import java.nio.charset.StandardCharsets;
import java.util.List;

/** For {@code bench/fuzz}: a source file, read as C and as both forms of Fortran, and laid over a run file. */
public final class PragmasFuzzer {
    private static final RunFile RUN_FILE = RunFile.parse("job.run", "12:solve\n".getBytes(StandardCharsets.UTF_8));

    private PragmasFuzzer() {}

    public static void fuzzerTestOneInput(byte[] source) {
        for (String name : List.of("solve.c", "solve.f90", "solve.f")) {
            try {
                var _ = RUN_FILE.with(Pragmas.ofSource(name, source)).resources();
            } catch (SourceException refused) {
                // The parser's own way to say no.
            }
        }
    }
}
