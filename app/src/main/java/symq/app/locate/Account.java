package symq.app.locate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Optional;
import symq.model.User;
import symq.spool.SpoolException;

/** A Unix account, from the host's user database. */
public record Account(User user, int gid) {
    public static Optional<Account> named(String name) {
        try {
            Process getent = new ProcessBuilder("getent", "passwd", "--", name)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            String[] entry = new String(getent.getInputStream().readAllBytes(), UTF_8).split(":", -1);
            return entry.length < 7
                    ? Optional.empty()
                    : Optional.of(new Account(
                            new User(Integer.parseUnsignedInt(entry[2]), entry[0]),
                            Integer.parseUnsignedInt(entry[3])));
        } catch (IOException failure) {
            throw new SpoolException("cannot look up user " + name + ": " + failure.getMessage(), failure);
        }
    }
}
