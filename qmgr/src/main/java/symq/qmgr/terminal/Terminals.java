package symq.qmgr.terminal;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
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
    private static final MemorySegment SIG_DFL = MemorySegment.NULL;
    private static final MemorySegment SIG_IGN = MemorySegment.ofAddress(1);

    private Terminals() {}

    /** Whether there is a keyboard, and a screen on which the cursor can be moved. */
    public static boolean hasScreen(Caller caller) {
        return caller.isTerminal(Caller.Channel.STDIN)
                && caller.isTerminal(Caller.Channel.STDOUT)
                && !Capabilities.isDumb(caller.variable("TERM").orElse(""));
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
    public static void suspend() {
        ValueLayout integer = ValueLayout.JAVA_INT;
        MethodHandle signal = link("signal", FunctionDescriptor.ofVoid(integer, ValueLayout.ADDRESS));
        MethodHandle kill = link("kill", FunctionDescriptor.ofVoid(integer, integer));
        MethodHandle raise = link("raise", FunctionDescriptor.ofVoid(integer));
        try {
            // The rest of the process group first. Only raise is sure to return no sooner than we are continued.
            signal.invokeExact(SIGTSTP, SIG_IGN);
            kill.invokeExact(0, SIGTSTP);
            signal.invokeExact(SIGTSTP, SIG_DFL);
            raise.invokeExact(SIGTSTP);
        } catch (Throwable impossible) {
            throw new LinkageError("suspend", impossible);
        }
    }

    @SuppressWarnings("restricted")
    private static MethodHandle link(String name, FunctionDescriptor type) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), type);
    }
}
