package symq.handler.shepherd;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** For tidying up, where a failure changes nothing that anyone relies on. */
public final class Quietly {
    private Quietly() {}

    public static void close(@Nullable Closeable resource) {
        try {
            if (resource != null) {
                resource.close();
            }
        } catch (IOException alreadyBroken) {
            // The descriptor is released either way.
        }
    }
}
