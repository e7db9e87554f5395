package symq.spool;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import symq.spool.disk.Disk;
import symq.spool.disk.RealDisk;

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
        var real = new RealDisk(root);
        return (Disk) Proxy.newProxyInstance(
                Disk.class.getClassLoader(),
                new Class<?>[] {Disk.class},
                (_, method, arguments) ->
                        meddler.intercept(method.getName(), arguments[0] instanceof Path path ? path : root, () -> {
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
}
