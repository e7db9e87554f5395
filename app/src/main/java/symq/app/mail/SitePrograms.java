package symq.app.mail;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import symq.spool.disk.Failures;

/** Whether a program that the site names may be run. The shepherd makes the same test of a prologue or epilogue. */
public final class SitePrograms {
    private static final int STICKY = 01000;
    private static final int WRITABLE_BY_OTHERS = 0022;

    private SitePrograms() {}

    /** @param shared whether root runs it, though an operator who is not root may have named it */
    public static Optional<String> flawOf(Path program, boolean shared) {
        if (!Files.isRegularFile(program) || !Files.isExecutable(program)) {
            return Optional.of("there is no program " + program);
        }
        try {
            for (Path path = program.toRealPath(); shared && path != null; path = path.getParent()) {
                int mode = (int) Files.getAttribute(path, "unix:mode");
                boolean guarded = (mode & WRITABLE_BY_OTHERS) == 0 || (Files.isDirectory(path) && (mode & STICKY) != 0);
                if (!guarded || !Files.getAttribute(path, "unix:uid").equals(0)) {
                    return Optional.of(path + " must belong to root, and be writable by root alone");
                }
            }
            return Optional.empty();
        } catch (IOException failure) {
            return Optional.of("cannot look at " + program + ": " + Failures.reason(failure));
        }
    }
}
