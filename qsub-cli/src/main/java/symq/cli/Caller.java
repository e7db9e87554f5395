package symq.cli;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import symq.model.User;
import symq.model.text.OsText;

/**
 * The process that the user ran. A command touches the user's world only through this, never through {@code System}
 * or {@code Files}, so it behaves alike in a resident and in a test.
 *
 * <p>Strings are {@code OsText}. Relative paths start at {@link #directory}. Once the user's process has gone, by a
 * signal or a closed pipe, methods that reach it throw {@link Gone}.
 */
public interface Caller {
    /** The name it was run by, without a directory: {@code qsub}. */
    String command();

    List<String> arguments();

    /** In the process's own order. */
    Map<String, String> environment();

    /** Absolute, through symbolic links if {@code $PWD} names it so; empty if it has been deleted. */
    Optional<String> directory();

    User user();

    /** The home directory in the user database, for when {@code $HOME} is unset. */
    String home();

    int umask();

    /** A private directory on this machine, in which a command may leave a note for a later one. It may be emptied. */
    default Optional<String> notesDirectory() {
        return Optional.empty();
    }

    /** The machine's real name, as {@code gethostname} gives it. */
    String machine();

    enum Channel {
        STDIN,
        STDOUT,
        STDERR
    }

    boolean isTerminal(Channel channel);

    /** Buffered; writes to the two streams keep their order. */
    void write(Channel channel, byte[] bytes);

    /** Sends what is buffered. Also the way for a waiting command to learn that its user has {@link Gone}. */
    void flush();

    /**
     * Reads to the end, but at most {@code maxBytes}. Call it before changing anything: if the resident is lost while the
     * whole of stdin is awaited, the command is run again with what was read.
     */
    byte[] readStdin(int maxBytes) throws IOException;

    /**
     * Reads a file or pipe from {@code offset} to its end, but at most {@code maxBytes}.
     *
     * @throws IOException with the system's words as its message: "No such file or directory"
     */
    byte[] read(String path, long offset, int maxBytes) throws IOException;

    /**
     * Makes or replaces a file, by the user's own umask.
     *
     * @throws IOException as {@link #read} does
     */
    void save(String path, byte[] bytes) throws IOException;

    enum FileKind {
        MISSING,
        /** A directory on the way cannot be searched. */
        UNREACHABLE,
        DIRECTORY,
        REGULAR,
        /** A device, pipe or socket. */
        SPECIAL
    }

    /** @param writable for a directory, whether files can be made in it */
    record FileFacts(FileKind kind, boolean writable, boolean executable, long size, long inode, long device) {
        /** Of a file that cannot be looked at. */
        public static FileFacts only(FileKind kind) {
            return new FileFacts(kind, false, false, 0, 0, 0);
        }

        public boolean isSameFile(FileFacts other) {
            return kind == other.kind && inode == other.inode && device == other.device;
        }
    }

    /** Follows links, and looks past the caches of a network filesystem. */
    FileFacts inspect(String path);

    /**
     * Flushes, and marks a point of resumption: if the resident is lost from here on, the same command line is run
     * again with the latest token, which may be empty. Output sent after the mark may then be repeated, and stdin is
     * not rewound.
     *
     * <p>A closing resident does not wait for a command that has written nothing since its mark: its next {@link
     * #flush} throws {@link Gone}, and it resumes elsewhere.
     */
    void resumeWith(String token);

    /** The token, if this run resumes an earlier one. */
    Optional<String> resumed();

    /**
     * Empty unless stdin and stdout are a terminal. Through ssh the command may first be started again, so call this
     * before changing anything.
     */
    default Optional<UsersTerminal> claimTerminal() {
        return Optional.empty();
    }

    default Optional<String> variable(String name) {
        return Optional.ofNullable(environment().get(name)).filter(value -> !value.isEmpty());
    }

    default void print(String text) {
        write(Channel.STDOUT, OsText.encode(text));
    }

    /** One line on stderr, as {@code command: message}. Control characters in it are made visible. */
    default void complain(String message) {
        write(Channel.STDERR, OsText.encode(command() + ": " + OsText.printable(message) + "\n"));
    }

    /** Nobody is left to answer. */
    final class Gone extends RuntimeException {}
}
