package symq.qmgr.terminal;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.charset.StandardCharsets;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import symq.cli.Caller;
import symq.cli.command.Failure;

/** Opens and suspends the user's terminal. */
public final class Terminals {
    private static final int SIGTSTP = 20;

    private Terminals() {}

    /** Whether there is a keyboard, and a screen on which the cursor can be moved. */
    public static boolean hasScreen(Caller caller) {
        return caller.isTerminal(Caller.Channel.STDIN)
                && caller.isTerminal(Caller.Channel.STDOUT)
                && !Look.isDumb(caller.variable("TERM").orElse(""));
    }

    /** Signals keep their usual effects until someone handles them. Close it before the command returns. */
    public static Terminal open(Caller caller) {
        caller.flush();
        try {
            return TerminalBuilder.builder()
                    .system(true)
                    .provider("ffm")
                    .type(caller.variable("TERM").orElse(Terminal.TYPE_DUMB))
                    .encoding(StandardCharsets.UTF_8)
                    .signalHandler(Terminal.SignalHandler.SIG_DFL)
                    .build();
        } catch (IOException | IllegalStateException trouble) {
            throw new Failure(Failure.GENERAL, "cannot use the terminal: " + trouble.getMessage());
        }
    }

    /** Does what Ctrl-Z would, for a program that reads it as a key so as to tidy the screen first. */
    @SuppressWarnings("restricted")
    public static void suspend() {
        Linker linker = Linker.nativeLinker();
        MethodHandle kill = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("kill"),
                FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT, ValueLayout.JAVA_INT));
        MethodHandle raise = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("raise"),
                FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT));
        try {
            // The client is what the shell watches. Then raise, because it returns only once we are continued.
            long client = ProcessHandle.current().parent().orElseThrow().pid();
            var _ = (int) kill.invokeExact((int) client, SIGTSTP);
            var _ = (int) raise.invokeExact(SIGTSTP);
        } catch (Throwable impossible) {
            throw new LinkageError("kill", impossible);
        }
    }
}
