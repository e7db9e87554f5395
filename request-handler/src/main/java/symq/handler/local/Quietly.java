package symq.handler.local;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** For tidying up, where a failure changes nothing that anyone relies on. */
final class Quietly {
    private Quietly() {}

    static void close(@Nullable Closeable resource) {
        try {
            if (resource != null) {
                resource.close();
            }
        } catch (IOException alreadyBroken) {
            // The descriptor is released either way.
        }
    }
}
