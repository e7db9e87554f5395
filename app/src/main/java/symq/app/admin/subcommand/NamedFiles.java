package symq.app.admin.subcommand;

import java.io.IOException;
import symq.app.session.Session;
import symq.cli.command.Failure;

/** The files that a subcommand's arguments name. */
public final class NamedFiles {
    private NamedFiles() {}

    /** Reads one byte more than the most, so that a parser can tell that the limit is passed. */
    public static byte[] read(Session session, String name, int most) {
        try {
            return session.read(name, 0, most + 1);
        } catch (IOException failure) {
            throw unreadable(name, failure);
        }
    }

    /** As {@link #read}, where {@code -} is stdin. */
    public static byte[] readOrStdin(Session session, String name, int most) {
        try {
            return name.equals("-") ? session.readStdin(most + 1) : read(session, name, most);
        } catch (IOException failure) {
            throw unreadable(name, failure);
        }
    }

    /** For a file that this JVM opens itself: its working directory is not the caller's. */
    public static String absolute(Session session, String name) {
        return name.startsWith("/") ? name : session.directory().orElse("/nonexistent") + "/" + name;
    }

    private static Failure unreadable(String name, IOException failure) {
        return new Failure(Failure.GENERAL, "cannot read " + name + ": " + failure.getMessage());
    }
}
