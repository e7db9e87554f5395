package symq.handler.shepherd;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.spool.disk.Boot;
import symq.spool.disk.RealDisk;

/** Where jobs' {@code TMPDIR}s go when {@code /tmp} is in memory, in which their files would count against them. */
public record ScratchDisk(Path directory) {
    private static final Logger LOG = LoggerFactory.getLogger(ScratchDisk.class);
    private static final Path VAR_TMP = Path.of("/var/tmp");
    private static final int OPEN_TO_ALL = 01777;
    /** The shepherd removes no directory by another name. */
    private static final String PREFIX = "symq-tmp.";

    /** Empty if these local files are on a disk, or in a place that the user chose, or if there is no better one. */
    public static Optional<ScratchDisk> insteadOf(Path local) {
        boolean byDefault = local.toString().matches("/tmp/symq-(\\d+|shared)(/.*)?");
        return byDefault && isMemory(new RealDisk(local).type()) && isFit(VAR_TMP)
                ? Optional.of(new ScratchDisk(VAR_TMP))
                : Optional.empty();
    }

    /** Whether a job's {@code TMPDIR} is one that was placed here. */
    public static boolean holds(String scratch) {
        return scratch.matches(Pattern.quote(VAR_TMP + "/" + PREFIX) + "[^/]+");
    }

    public static boolean isMemory(String filesystem) {
        return filesystem.matches("tmpfs|ramfs|rootfs");
    }

    private static boolean isFit(Path directory) {
        try {
            var disk = new RealDisk(directory);
            return ((int) Files.getAttribute(directory, "unix:mode") & OPEN_TO_ALL) == OPEN_TO_ALL
                    && Files.isWritable(directory)
                    // What is there from another boot is deleted, so no other machine may share it.
                    && disk.isLocal()
                    && !isMemory(disk.type());
        } catch (IOException absent) {
            return false;
        }
    }

    /** The job's owner makes it. Nobody can guess the name, and so take it first. */
    public Path newPlaceFor(AttemptFiles attempt) throws IOException {
        String random = HexFormat.of().toHexDigits(new SecureRandom().nextLong());
        return directory.resolve(thisBoot() + attempt.directory().getFileName() + "." + random);
    }

    /** Where a {@code TMPDIR} is kept whose files could not be staged out: on its own disk, and outside the attempt. */
    public static Path keptAs(Path scratch, Path attempt) {
        String name = String.valueOf(scratch.getFileName());
        return name.startsWith(PREFIX)
                ? scratch.resolveSibling("symq-undelivered." + name.substring(name.indexOf('.', PREFIX.length()) + 1))
                : attempt.resolveSibling("undelivered." + attempt.getFileName());
    }

    /** A restart empties {@code /tmp}, and with it all record of these. The server removes those that it may. */
    public void clearEarlierBoots(ForkServer server) throws IOException {
        String current = thisBoot();
        try (DirectoryStream<Path> all =
                Files.newDirectoryStream(directory, PREFIX + "????????.*-*.????????????????")) {
            for (Path scratch : all) {
                if (!String.valueOf(scratch.getFileName()).startsWith(current)) {
                    server.removeScratch(scratch);
                }
            }
        } catch (IOException | DirectoryIteratorException failure) {
            LOG.warn("cannot clear what an earlier boot left in {}: {}", directory, failure.getMessage());
        }
    }

    private static String thisBoot() throws IOException {
        return PREFIX + HexFormat.of().toHexDigits(Boot.id().hashCode()) + ".";
    }
}
