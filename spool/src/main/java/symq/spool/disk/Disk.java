package symq.spool.disk;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;
import symq.model.User;

/**
 * File operations on a filesystem that other hosts share.
 *
 * <p>Any call may stall. A call that throws may have taken effect, or may yet. Listings and "no such file" may be
 * stale. Nothing survives a power loss until it has been forced: content with its file, names with their directory.
 */
public interface Disk {
    /** The names in a directory, after a {@link #refresh}. May still miss or repeat a name that is being renamed. */
    List<String> list(Path directory) throws IOException;

    /** Drops what this host has cached about the names in a directory. */
    void refresh(Path directory);

    /** Whether the name is there at this moment, where that is cheap to know. False says nothing. */
    default boolean surelyHas(Path path) {
        return false;
    }

    /** @throws NoSuchFileException if the file is gone or not yet visible */
    byte[] read(Path file) throws IOException;

    /** Creates a file that must not exist, with exactly this mode. With {@code force}, its content is durable. */
    void create(Path file, byte[] content, int mode, boolean force) throws IOException;

    /** Atomic. Replaces a file or an empty directory, and refuses a directory that is not empty. */
    void rename(Path from, Path to) throws IOException;

    /** Gives a file a second name, which must not exist. Not every filesystem can. */
    default void link(Path file, Path other) throws IOException {
        throw new FileSystemException(file.toString(), other.toString(), "Operation not supported");
    }

    /** Removes a file or an empty directory, if it is there. */
    void delete(Path path) throws IOException;

    /** Writes a file's own content over it, in place, and forces it. That is how to make durable what another has written. */
    void rewrite(Path file, byte[] content) throws IOException;

    /** Durably cuts a file to no length. */
    void truncate(Path file) throws IOException;

    /** Creates a directory with exactly this mode, unless it exists. */
    void makeDirectory(Path directory, int mode) throws IOException;

    /** Makes the names in a directory durable, or on a {@link #isLocal local} disk the content of a file. */
    void force(Path path) throws IOException;

    /** Whether every change passes through this host's kernel. Then only forcing is slow, and what it shows is never stale. */
    default boolean isLocal() {
        return false;
    }

    /** Begins work that waits for this disk. It may be done at any time from now until it is awaited. */
    default Underway begin(Runnable work) {
        return Underway.on(Runnable::run, work);
    }

    /**
     * Reads a file that another user may have put there, without following a link or blocking.
     *
     * @throws NoSuchFileException if it is gone
     */
    Dropped readDropped(Path file, int mode, int maxBytes) throws IOException;

    /**
     * Looks at a name without opening it or following a link.
     *
     * @throws NoSuchFileException if it is gone
     */
    Glance glance(Path path) throws IOException;

    /**
     * Removes what another user may have put there, with all that is in it, and follows no link. Of a very large
     * directory, one call removes only a part.
     */
    void deleteDropped(Path path) throws IOException;

    /** Keeps the work's calls in these directories, even if they are moved meanwhile and others take their names. */
    default void holding(List<Path> directories, Runnable work) throws IOException {
        work.run();
    }

    record Glance(int uid, long bytes) {}

    sealed interface Dropped {}

    /** A regular, singly linked file with the expected mode and its directory's group. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
    record Genuine(User owner, byte[] content) implements Dropped {}

    record Suspect(String why) implements Dropped {}
}
