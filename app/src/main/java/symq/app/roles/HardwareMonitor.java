package symq.app.roles;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.handler.WorkplaceException;
import symq.handler.gpus.GpuWatch;
import symq.handler.hardware.Discovery;
import symq.handler.hardware.GpuChoice;
import symq.handler.hardware.GpuListing;
import symq.handler.hardware.GpuLook;
import symq.handler.hardware.GpuOrder;
import symq.handler.hardware.GpuSampler;
import symq.handler.hardware.JobCgroups;
import symq.handler.hardware.NvidiaSmi;
import symq.handler.hardware.Survey;
import symq.handler.shepherd.ForkServer;
import symq.spool.store.Ticker;

/** Surveys the host, and reads its GPUs, again and again on a thread of its own, because a sick driver can hold a look for a minute. */
final class HardwareMonitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HardwareMonitor.class);
    private static final Duration PERIOD = Duration.ofMinutes(1);
    private static final Duration GPU_PERIOD = Duration.ofSeconds(3);

    /** While a job seems to be over its share. */
    private static final Duration QUICK_PERIOD = Duration.ofSeconds(1);

    /** How long a daemon's start waits to learn of its GPUs. */
    private static final Duration FIRST_PATIENCE = Duration.ofSeconds(5);

    /** Taken together, so that a card is never offered before it is known to be free. Each is null if there is no new one. */
    record News(@Nullable Survey survey, @Nullable GpuLook look) {
        static final News NONE = new News(null, null);
    }

    private final NvidiaSmi smi;
    private final GpuSampler sampler;
    private final ForkServer server;
    private final Runnable wake;

    private final AtomicReference<News> latest = new AtomicReference<>(News.NONE);
    private final CountDownLatch looked = new CountDownLatch(1);
    private final Thread thread = Thread.ofPlatform().daemon().name("hardware").unstarted(this::watch);
    private volatile JobCgroups cgroups = JobCgroups.here();
    private volatile GpuOrder order = GpuOrder.UNKNOWN;
    private volatile GpuWatch.Wishes wishes = GpuWatch.Wishes.NONE;

    /** @param wake called, on the monitor's thread, when there is a look to take */
    HardwareMonitor(@Nullable GpuChoice choice, ForkServer server, Runnable wake) {
        this.smi = NvidiaSmi.installed(choice);
        this.sampler = new GpuSampler(smi);
        this.server = server;
        this.wake = wake;
    }

    /** Gives the first news, which always has a survey. That lacks the GPUs if their driver is slow. */
    News start() {
        thread.start();
        try {
            var _ = looked.await(FIRST_PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException(unexpected);
        }
        News first = take();
        return first.survey() != null ? first : new News(Discovery.survey(GpuListing.UNANSWERED), null);
    }

    /** Gives each once. */
    News take() {
        return latest.getAndSet(News.NONE);
    }

    void wish(GpuWatch.Wishes next) {
        wishes = next;
    }

    GpuOrder gpuOrder() {
        return order;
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
            hadGpus |= !gpus.gpus().isEmpty();
            order = smi.order();
            GpuLook look = hadGpus ? sampler.look(wishes.eachProcess()) : null;
            if (due || !gpus.equals(last)) {
                List<String> known = last.warnings();
                gpus.warnings().stream().filter(text -> !known.contains(text)).forEach(LOG::warn);
                survey(gpus, look);
                nextSurvey = Ticker.SYSTEM.elapsed().plus(PERIOD);
            } else if (look != null) {
                latest.updateAndGet(untaken -> new News(untaken.survey(), look));
                wake.run();
            }
            last = gpus;
            // A driver that is late mostly comes soon after the boot, and on most hosts none ever does.
            pause = hadGpus ? GPU_PERIOD : Collections.min(List.of(pause.multipliedBy(2), PERIOD));
            try {
                Thread.sleep(QUICK_PERIOD);
                Thread.sleep(wishes.soon() ? Duration.ZERO : pause.minus(QUICK_PERIOD));
            } catch (InterruptedException closed) {
                return;
            }
        }
    }

    private void survey(GpuListing gpus, @Nullable GpuLook look) {
        try {
            cgroups = tried(cgroups.withPresentGpus());
            latest.set(new News(Discovery.survey(gpus), look));
            wake.run();
        } catch (WorkplaceException unreadable) {
            LOG.warn("cannot look at the hardware: {}", unreadable.getMessage());
        } finally {
            looked.countDown();
        }
    }

    /** Jobs' numbers for their cards depend on whether the others are closed, so that must be known before they start. */
    private JobCgroups tried(JobCgroups found) {
        JobCgroups.Home home = found.homes().get(JobCgroups.Controller.DEVICES);
        return home == null || found.gpuMinors().isEmpty() || server.canCloseDevices(home.directory(), home.version())
                ? found
                : found.withoutGpus();
    }
}
