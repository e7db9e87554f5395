package symq.app.resident;

import java.nio.channels.SocketChannel;
import org.slf4j.LoggerFactory;
import symq.app.session.Session;
import symq.cli.Caller;

/** One connection, from the greeting to the exit status. */
final class Conversation {
    private static final int INTERNAL_ERROR = 70;

    /** What a conversation needs to know of the JVM that it runs in. */
    interface Server {
        /** If not, the client is told to try again. */
        boolean admits(String buildId);

        boolean isClosing();
    }

    private Conversation() {}

    static void hold(SocketChannel channel, Program program, Server server) {
        var connection = new Connection(channel);
        try {
            connection.send(new Frame.Builder(Frame.Type.GREETING));
            Frame request = connection.receive(Frame.Type.REQUEST);
            if (server.admits(request.text())) {
                var session = new ClientSession(connection, Invocation.read(request), server);
                session.exit(run(program, session));
            } else {
                connection.send(new Frame.Builder(Frame.Type.RETRY));
            }
        } catch (Caller.Gone _) {
            // Nobody is left to tell.
        } finally {
            Connection.close(channel);
        }
    }

    private static int run(Program program, Session session) {
        try {
            return program.run(session);
        } catch (Caller.Gone gone) {
            throw gone;
        } catch (RuntimeException | Error fault) {
            LoggerFactory.getLogger(Conversation.class).error("Internal error in {}", session.command(), fault);
            session.complain("internal error: " + fault);
            return INTERNAL_ERROR;
        }
    }
}
