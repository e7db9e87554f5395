package symq.app.resident;

import java.util.List;
import symq.app.locate.Address;
import symq.cli.UsersTerminal;

/** The terminal of a client, whose child relay does the work: {@code native/client/relay.c}. */
record ClientsTerminal(ClientSession session) implements UsersTerminal {
    @Override
    public int attend(String stream, String job) {
        return call(List.of("--keyboard", Address.of(session).root().toString(), stream, job));
    }

    @Override
    public void release() {
        var _ = call(List.of());
    }

    @Override
    public boolean willResume() {
        return session.isMovingOn();
    }

    private int call(List<String> arguments) {
        return session.call(new Frame.Builder(Frame.Type.ATTEND).list(arguments))
                .integer();
    }
}
