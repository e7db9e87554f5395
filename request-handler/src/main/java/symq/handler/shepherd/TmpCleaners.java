package symq.handler.shepherd;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** {@code systemd-tmpfiles} removes old files from {@code /tmp}, and its older versions, as in RHEL 8, heed no lock. */
public final class TmpCleaners {
    private static final int STICKY = 01000;

    private TmpCleaners() {}

    /** Sets a file's sticky bit, which every version heeds. It does not open the file, so locks on it are kept. */
    public static void spare(Path file) {
        try {
            Files.setAttribute(file, "unix:mode", (int) Files.getAttribute(file, "unix:mode") | STICKY);
        } catch (IOException goneOrRefused) {
            // The file serves as well without it.
        }
    }
}
