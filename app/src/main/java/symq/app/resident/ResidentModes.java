package symq.app.resident;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.List;
import symq.app.session.Session;

/** The two ways in which the client starts the main class. Each gives the status for the JVM to exit with. */
public final class ResidentModes {
    private ResidentModes() {}

    /**
     * For {@code Main resident SOCKET}: serves until retirement, or until the JVM is told to end.
     *
     * @param arguments those after {@code resident}
     */
    public static int serve(List<String> arguments, Program program) {
        Path socket = Path.of(arguments.getFirst());
        try (var resident = Resident.listen(SocketName.bind(socket, SocketName.IfTaken.FAIL), program)) {
            Runtime.getRuntime().addShutdownHook(new Thread(resident::close));
            detach();
            HeapTrimmer.start();
            resident.awaitRetirement(Patience.of(System.getenv("SYMQ_RESIDENT_IDLE")));
            return 0;
        } catch (FileAlreadyExistsException daemonCameFirst) {
            return 0;
        } catch (IOException e) {
            System.err.println("symq: cannot listen on " + socket + ": " + e.getMessage());
            return 1;
        }
    }

    /** For {@code Main once}: runs one command for the client at the other end of stdin. */
    public static int once(Program program) {
        try {
            if (System.inheritedChannel() instanceof SocketChannel client) {
                if (LentTerminal.PRESENT) {
                    LentTerminal.restoreStdin();
                }
                Conversation.hold(client, program, new Private());
                return 0;
            }
            System.err.println("symq: stdin is not a client's socket");
        } catch (IOException e) {
            System.err.println("symq: cannot use the client's socket: " + e.getMessage());
        }
        return 1;
    }

    /**
     * Tells the client that spawned this JVM that it is ready, and points stdout and stderr at {@code /dev/null}. Does
     * nothing in a JVM that was started in another way, such as by {@link Session#exec}.
     */
    public static void detach() {
        if (Boolean.getBoolean("symq.spawned")) {
            System.err.flush();
            System.out.write(0);
            // The JDK closes a standard descriptor by putting /dev/null in its place.
            System.out.close();
            System.err.close();
        }
    }

    private static final class Private implements Conversation.Server {
        @Override
        public boolean admits(String buildId) {
            return true;
        }

        @Override
        public boolean isClosing() {
            return false;
        }
    }
}
