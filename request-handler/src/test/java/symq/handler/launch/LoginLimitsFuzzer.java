package symq.handler.launch;

import java.util.List;
import symq.model.text.OsText;
import symq.spool.disk.Account;

/** For {@code bench/fuzz}: a host's {@code limits.conf}, as far as the lines that a shepherd gets. */
public final class LoginLimitsFuzzer {
    private static final Account ANN = new Account(1500, 100, "ann", "/home/ann", "/bin/sh");

    private LoginLimitsFuzzer() {}

    public static void fuzzerTestOneInput(byte[] file) {
        for (String limit : new LoginLimits(OsText.decode(file).lines().toList()).of(ANN, List.of("lab"))) {
            if (!limit.matches("[a-z]+( (-1|-2|\\d+)){2}")) {
                throw new AssertionError("no shepherd can read " + limit);
            }
        }
    }
}
