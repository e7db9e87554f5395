package symq.handler.staging;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;

/** What a {@link Placement} needs of a {@link Target}. */
interface FileNames {
    /** Empty if nothing has that name. A link counts as itself. */
    Optional<Instant> modified(String path) throws IOException;

    /** Whether two files are known to have the same content. */
    boolean knownAlike(String one, String other);

    void remove(String path) throws IOException;

    /** @throws java.nio.file.NoSuchFileException if the first is not there */
    void replace(String from, String to) throws IOException;

    /** Says whether it did. */
    boolean renameUnlessTaken(String from, String to) throws IOException;
}
