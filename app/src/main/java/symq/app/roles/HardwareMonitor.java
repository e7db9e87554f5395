package symq.app.roles;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.handler.WorkplaceException;
import symq.handler.hardware.Discovery;
import symq.handler.hardware.GpuChoice;
import symq.handler.hardware.GpuListing;
import symq.handler.hardware.JobCgroups;
import symq.handler.hardware.NvidiaSmi;
import symq.handler.hardware.Survey;
import symq.spool.store.Ticker;

/** Surveys the host again and again on a thread of its own, because a sick driver can hold a look for a minute. */
final class HardwareMonitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HardwareMonitor.class);
    private static final Duration PERIOD = Duration.ofMinutes(1);
    private static final Duration GPU_PERIOD = Duration.ofSeconds(3);

    /** How long a daemon's start waits to learn of its GPUs. */
    private static final Duration FIRST_PATIENCE = Duration.ofSeconds(5);

    private final NvidiaSmi smi;
    private final Runnable wake;
    private final AtomicReference<@Nullable Survey> latest = new AtomicReference<>();
    private final CountDownLatch looked = new CountDownLatch(1);
    private final Thread thread = Thread.ofPlatform().daemon().name("hardware").unstarted(this::watch);
    private volatile JobCgroups cgroups = JobCgroups.here();

    /** @param wake called, on the monitor's thread, when there is a look to take */
    HardwareMonitor(@Nullable GpuChoice choice, Runnable wake) {
        this.smi = NvidiaSmi.installed(choice);
        this.wake = wake;
    }

    /** Gives the first look, which lacks the GPUs if their driver is slow. */
    Survey start() {
        thread.start();
        try {
            var _ = looked.await(FIRST_PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException(unexpected);
        }
        return take().orElseGet(() -> Discovery.survey(GpuListing.UNANSWERED));
    }

    /** Gives each look once. */
    Optional<Survey> take() {
        return Optional.ofNullable(latest.getAndSet(null));
    }

    /** Knows the devices of the GPUs in a look before that look can be taken. */
    JobCgroups cgroups() {
        return cgroups;
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private void watch() {
        GpuListing last = GpuListing.UNANSWERED;
        Duration nextSurvey = Ticker.SYSTEM.elapsed();
        Duration pause = GPU_PERIOD.dividedBy(2);
        boolean hadGpus = false;
        while (true) {
            boolean due = Ticker.SYSTEM.elapsed().compareTo(nextSurvey) >= 0;
            GpuListing gpus = due ? smi.list() : smi.recheck();
            if (due || !gpus.equals(last)) {
                List<String> known = last.warnings();
                gpus.warnings().stream().filter(text -> !known.contains(text)).forEach(LOG::warn);
                publish(gpus);
                nextSurvey = Ticker.SYSTEM.elapsed().plus(PERIOD);
            }
            last = gpus;
            hadGpus |= !gpus.gpus().isEmpty();
            // A driver that is late mostly comes soon after the boot, and on most hosts none ever does.
            pause = hadGpus ? GPU_PERIOD : Collections.min(List.of(pause.multipliedBy(2), PERIOD));
            try {
                Thread.sleep(pause);
            } catch (InterruptedException closed) {
                return;
            }
        }
    }

    private void publish(GpuListing gpus) {
        try {
            cgroups = cgroups.withPresentGpus();
            latest.set(Discovery.survey(gpus));
            wake.run();
        } catch (WorkplaceException unreadable) {
            LOG.warn("cannot look at the hardware: {}", unreadable.getMessage());
        } finally {
            looked.countDown();
        }
    }
}
