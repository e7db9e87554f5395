package symq.spool.store;

import java.nio.file.Path;

/**
 * A file has a right checksum, and holds something that this version does not know. It is no {@link
 * DamagedFileException}, so that nothing which works around damage drops it.
 */
public final class NewerFileException extends SpoolException {
    public NewerFileException(Path file, String unknown) {
        super("%s was written by a newer symq: it has %s; install that version here".formatted(file, unknown));
    }
}
