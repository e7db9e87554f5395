package symq.app.sim;

import java.util.function.Supplier;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** A manager works round its own bugs and only logs them, so an error in the log must fail the run. */
final class ProductLog extends Handler {
    /** Held here, since the logging system would forget the level of a logger that nobody refers to. */
    private static final Logger LOG = Logger.getLogger("symq");

    /** Other tests share the logger. */
    private static final ThreadLocal<Boolean> SIMULATING = ThreadLocal.withInitial(() -> false);

    static {
        LOG.setLevel(Level.SEVERE);
        LOG.addHandler(new ProductLog());
    }

    private ProductLog() {}

    static <T> T failingOnErrors(Supplier<T> run) {
        SIMULATING.set(true);
        try {
            return run.get();
        } finally {
            SIMULATING.remove();
        }
    }

    @Override
    public void publish(LogRecord error) {
        if (SIMULATING.get()) {
            throw new AssertionError(
                    "logged: %s: %s".formatted(error.getMessage(), error.getThrown()), error.getThrown());
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
