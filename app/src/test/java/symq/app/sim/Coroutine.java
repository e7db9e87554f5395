package symq.app.sim;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** The JDK's continuations, by reflection because they are internal. Threads would be neither repeatable nor quick. */
final class Coroutine {
    private static final Object SCOPE;
    private static final MethodHandle CREATE;
    private static final MethodHandle RUN;
    private static final MethodHandle YIELD;

    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            Class<?> scope = Class.forName("jdk.internal.vm.ContinuationScope");
            Class<?> type = Class.forName("jdk.internal.vm.Continuation");
            SCOPE = scope.getConstructor(String.class).newInstance("simulation");
            CREATE = lookup.findConstructor(type, MethodType.methodType(void.class, scope, Runnable.class))
                    .asType(MethodType.methodType(Object.class, Object.class, Runnable.class));
            RUN = lookup.findVirtual(type, "run", MethodType.methodType(void.class))
                    .asType(MethodType.methodType(void.class, Object.class));
            YIELD = lookup.findStatic(type, "yield", MethodType.methodType(boolean.class, scope))
                    .asType(MethodType.methodType(void.class, Object.class));
        } catch (ReflectiveOperationException closed) {
            throw new LinkageError("run with --add-exports java.base/jdk.internal.vm=ALL-UNNAMED", closed);
        }
    }

    private final Object continuation;

    Coroutine(Runnable body) {
        try {
            continuation = (Object) CREATE.invokeExact(SCOPE, body);
        } catch (Throwable impossible) {
            throw new LinkageError("cannot create a continuation", impossible);
        }
    }

    /** Runs until the body suspends or ends. */
    void resume() {
        try {
            RUN.invokeExact(continuation);
        } catch (RuntimeException | Error fromTheBody) {
            throw fromTheBody;
        } catch (Throwable impossible) {
            throw new LinkageError("cannot run a continuation", impossible);
        }
    }

    static void suspend() {
        try {
            YIELD.invokeExact(SCOPE);
        } catch (Throwable impossible) {
            throw new LinkageError("cannot suspend a continuation", impossible);
        }
    }
}
