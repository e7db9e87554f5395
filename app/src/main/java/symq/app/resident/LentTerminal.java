package symq.app.resident;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import symq.app.session.Session;

/** The user's terminal, in a JVM that the client has started for {@link Session#takeTerminal}. */
final class LentTerminal {
    static final boolean PRESENT = Boolean.getBoolean("symq.terminal");

    /** Java takes a socket only from descriptor 0, so {@code terminal.c} parks the user's stdin here. */
    private static final int PARKED = 3;

    private LentTerminal() {}

    /** Call it once the socket has been taken. */
    @SuppressWarnings("restricted")
    static void restoreStdin() throws IOException {
        Linker linker = Linker.nativeLinker();
        MethodHandle dup2 = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("dup2"),
                FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT, ValueLayout.JAVA_INT));
        int result;
        try {
            result = (int) dup2.invokeExact(PARKED, 0);
        } catch (Throwable impossible) {
            throw new LinkageError("dup2", impossible);
        }
        if (result < 0) {
            throw new IOException("the client passed no terminal");
        }
    }
}
