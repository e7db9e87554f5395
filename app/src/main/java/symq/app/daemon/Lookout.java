package symq.app.daemon;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.handler.WorkplaceException;
import symq.handler.hardware.Discovery;
import symq.handler.hardware.Survey;

/** Surveys the host again and again on a thread of its own, because a sick driver can hold a look for a minute. */
final class Lookout implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Lookout.class);
    private static final long PERIOD_SECONDS = 60;

    private final AtomicReference<@Nullable Survey> latest = new AtomicReference<>();
    private final Thread thread = Thread.ofPlatform().daemon().name("lookout").unstarted(this::watch);

    private List<String> lastTroubles = List.of();

    /** Looks at once, on the caller's thread, which may do so only before {@link #start}. */
    Survey look() {
        List<String> troubles = new ArrayList<>();
        Survey survey = Discovery.survey(troubles::add);
        if (!troubles.equals(lastTroubles)) {
            troubles.forEach(LOG::warn);
        }
        lastTroubles = troubles;
        return survey;
    }

    void start() {
        thread.start();
    }

    /** Gives each look once. */
    Optional<Survey> take() {
        return Optional.ofNullable(latest.getAndSet(null));
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private void watch() {
        while (true) {
            try {
                TimeUnit.SECONDS.sleep(PERIOD_SECONDS);
                latest.set(look());
            } catch (InterruptedException closed) {
                return;
            } catch (WorkplaceException unreadable) {
                LOG.warn("cannot look at the hardware again: {}", unreadable.getMessage());
            }
        }
    }
}
