package symq.app.session;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import symq.cli.Caller;

/** A caller that is a thin client, and so can also start JVMs and outlive this one. Use it from one thread. */
public interface Session extends Caller {
    /** Where this caller looks for its resident; empty if it uses none. */
    Optional<Path> socket();

    /**
     * The user's private directory on this machine.
     *
     * @throws IOException saying why it cannot be used and what to do
     */
    Path localDirectory() throws IOException;

    @Override
    default Optional<String> notesDirectory() {
        try {
            return Optional.of(localDirectory().toString());
        } catch (IOException unusable) {
            return Optional.empty();
        }
    }

    /**
     * @param output what it wrote on stdout and stderr
     * @param exitStatus empty if it is ready and running
     */
    record Spawned(String output, OptionalInt exitStatus) {}

    /**
     * Has the client start the main class in a detached JVM, which so gets the caller's affinity, cgroup and limits.
     * Returns when that JVM calls {@code ResidentModes} or exits. It runs in {@code /}.
     */
    Spawned spawn(List<String> mainArguments);

    /** After {@code Gone}: whether the caller has only been sent on to another resident, where it resumes. */
    default boolean isMovingOn() {
        return false;
    }

    /** Has the client replace itself with a JVM that runs the main class. Always throws {@code Gone}. */
    void exec(List<String> mainArguments);

    /** Has the client replace itself with {@code symq-relay}. Always throws {@code Gone}. */
    void becomeRelay(List<String> arguments);

    /**
     * Returns if this command has a JVM to itself with the full JIT. Otherwise has the client start the command again
     * in one, and throws {@code Gone}; so call it before reading, writing or changing anything.
     */
    void runAlone();

    /**
     * True if this JVM has the user's terminal as its own; false if stdin or stdout is no terminal. Otherwise has the
     * client start the command again in a JVM that has it, and throws {@code Gone}; so call it before reading, writing or
     * changing anything. The session works as before in that JVM.
     */
    default boolean takeTerminal() {
        return false;
    }
}
