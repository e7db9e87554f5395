package symq.app.service;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import symq.app.session.Session;
import symq.model.text.OsText;
import symq.spool.store.SpoolException;

/** Runs systemd's commands as the caller would. */
record Systemd(Session session, boolean forUser) {
    /** @throws SpoolException with what it said, if it fails */
    void control(String... words) {
        var _ = run(Stream.concat(Stream.of("systemctl", forUser ? "--user" : "--system"), Stream.of(words))
                .toList());
    }

    String logins(String... words) {
        return run(Stream.concat(Stream.of("loginctl"), Stream.of(words)).toList());
    }

    /** A restart, since a start would do nothing while the last daemon is still leaving, or wait out a pause. */
    void startDaemon(String unit) {
        try {
            control("restart", unit);
        } catch (SpoolException failure) {
            throw new SpoolException(
                    "%s did not start; journalctl %s %s says why. %s"
                            .formatted(unit, forUser ? "--user-unit" : "--unit", unit, failure.getMessage()),
                    failure);
        }
    }

    private String run(List<String> words) {
        // Java would search this JVM's PATH, and not the caller's.
        var command = new ArrayList<>(List.of("/usr/bin/env", words.getFirst(), "--no-ask-password"));
        command.addAll(words.subList(1, words.size()));
        var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectInput(new File("/dev/null"));
        builder.environment().clear();
        builder.environment().putAll(session.environment());
        // cron and su do not set it.
        builder.environment()
                .putIfAbsent("XDG_RUNTIME_DIR", "/run/user/" + session.user().uid());
        try {
            Process process = builder.start();
            String said = OsText.decode(process.getInputStream().readAllBytes()).strip();
            if (process.onExit().join().exitValue() != 0) {
                throw new SpoolException(
                        words.getFirst() + ": " + said.lines().findFirst().orElse("failed"));
            }
            return said;
        } catch (IOException failure) {
            throw new SpoolException("cannot run %s: %s".formatted(words.getFirst(), failure.getMessage()), failure);
        }
    }
}
