package symq.spool;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import symq.spool.disk.Disk;
import symq.spool.disk.RealDisk;
import symq.spool.disk.Underway;

/** A real disk with a hand on every call. */
public final class MeddledDisk {
    public interface Call {
        Object proceed() throws IOException;
    }

    public interface Meddler {
        Object intercept(String operation, Path path, Call call) throws IOException;
    }

    private MeddledDisk() {}

    public static Disk over(Path root, Meddler meddler) {
        return over(root, true, meddler);
    }

    /** Work that is begun is done at once, so that the calls come in a fixed order. */
    public static Disk over(Path root, boolean local, Meddler meddler) {
        var real = new RealDisk(root);
        return (Disk) Proxy.newProxyInstance(
                Disk.class.getClassLoader(),
                new Class<?>[] {Disk.class},
                (_, method, arguments) -> method.getName().equals("isLocal")
                        ? local
                        : method.getName().equals("begin")
                                ? begin((Runnable) arguments[0])
                                : meddler.intercept(
                                        method.getName(), arguments[0] instanceof Path path ? path : root, () -> {
                                            try {
                                                return method.invoke(real, arguments);
                                            } catch (InvocationTargetException failure) {
                                                if (failure.getCause() instanceof RuntimeException unchecked) {
                                                    throw unchecked;
                                                }
                                                throw (IOException) failure.getCause();
                                            } catch (IllegalAccessException impossible) {
                                                throw new LinkageError("Disk is public", impossible);
                                            }
                                        }));
    }

    public static boolean isTokenRename(String operation, Path path) {
        return operation.equals("rename") && path.getParent().endsWith("head");
    }

    private static Underway begin(Runnable work) {
        try {
            work.run();
            return Underway.DONE;
        } catch (RuntimeException failure) {
            return () -> {
                throw failure;
            };
        }
    }
}
