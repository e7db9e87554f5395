package symq.app.daemon;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.app.liveness.HostRole;
import symq.app.liveness.Liveness;
import symq.app.localfiles.HostDirectory;
import symq.app.localfiles.LocalLock;
import symq.app.roles.HandlerRole;
import symq.app.roles.ManagerRole;
import symq.app.roles.StopMode;
import symq.handler.WorkplaceException;
import symq.handler.shepherd.ForkServer;
import symq.model.host.Pulse;
import symq.spool.Spool;
import symq.spool.disk.RealDisk;
import symq.spool.hosts.Startups.Role;
import symq.spool.store.SpoolException;

/** The roles that this JVM plays for one host. */
public final class Daemon {
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);
    /** How long a stop waits for a spool that does not answer. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    /** Outlasts another process's brief look at a lock. */
    private static final Duration LOCK_PATIENCE = Duration.ofMillis(500);

    private final List<LocalLock> locks;
    private final Rights rights;
    private final LocalUpkeep upkeep;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private @Nullable ManagerRole manager;
    private volatile @Nullable HandlerRole handler;

    private Daemon(DaemonOptions options, List<LocalLock> locks, Rights rights) {
        upkeep = new LocalUpkeep(options, rights, locks);
        this.locks = locks;
        this.rights = rights;
    }

    /**
     * Returns when the host is ready for jobs. After a failure the JVM must exit, which frees the locks.
     *
     * @param rights asked for once the locks are held
     */
    static Daemon start(Spool spool, DaemonOptions options, Supplier<Rights> rights) {
        String host = options.address().host();
        List<LocalLock> locks = options.roles().stream()
                .map(role -> lock(options.directory(), role, host))
                .toList();
        options.directory().noteSpool(spool.root());
        var daemon = new Daemon(options, locks, rights.get());
        refuseIfNameIsTaken(spool, host, options.roles());
        var disk = new RealDisk(spool.root());
        ForkServer server = daemon.rights.server();
        if (server != null) {
            var handler = new HandlerRole(spool, host, options.overrides(), options.directory(), disk, server);
            handler.start();
            daemon.handler = handler;
        }
        if (options.roles().contains(Role.MANAGER)) {
            daemon.manager = new ManagerRole(spool, host, disk);
            daemon.manager.start();
        }
        var _ = options.directory().stopMarker().toFile().delete();
        options.roles().forEach(role -> spool.startups().remember(host, role, options.overrides()));
        LOG.info("host {} started as {} on {} ({})", host, HostRole.words(options.roles()), spool.root(), disk.type());
        return daemon;
    }

    /** Does nothing the second time. */
    public synchronized void stop(StopMode ending) {
        if (stopped.getCount() == 0) {
            return;
        }
        // The next daemon finds the jobs through them.
        var _ = upkeep.restore();
        LOG.info("stopping ({})", ending);
        HandlerRole handling = handler;
        ManagerRole managing = manager;
        if (handling != null) {
            despiteSpool(() -> handling.stop(ending, PATIENCE));
        }
        if (managing != null) {
            despiteSpool(() -> managing.stop(ending, PATIENCE));
        }
        locks.forEach(LocalLock::close);
        stopped.countDown();
    }

    boolean awaitStop(Duration atMost) {
        try {
            return stopped.await(atMost.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException unexpected) {
            throw new IllegalStateException(unexpected);
        }
    }

    /** Says whether it can go on; see {@link LocalUpkeep#restore}. */
    synchronized boolean restoreLocalFiles() {
        return stopped.getCount() == 0 || upkeep.restore();
    }

    void keepFromCleaners() {
        upkeep.keepFromCleaners();
    }

    Rights rights() {
        return rights;
    }

    boolean superseded() {
        HandlerRole handling = handler;
        return handling != null && handling.superseded();
    }

    private static void despiteSpool(Runnable action) {
        try {
            action.run();
        } catch (SpoolException | WorkplaceException failure) {
            LOG.warn("the cluster could not be told of the stop: {}", failure.getMessage());
        }
    }

    private static LocalLock lock(HostDirectory directory, Role role, String host) {
        try {
            return LocalLock.acquire(directory.lock(role), LOCK_PATIENCE)
                    .orElseThrow(() -> new SpoolException("host %s has a %s already".formatted(host, role.word())));
        } catch (IOException failure) {
            throw directory.unusable(failure);
        }
    }

    /** The local locks are ours, so whatever still beats under this name is someone else. */
    private static void refuseIfNameIsTaken(Spool spool, String host, Set<Role> roles) {
        var pulses = new HashMap<Role, Pulse>();
        roles.forEach(role -> spool.hostFiles().pulse(host, role).ifPresent(pulse -> pulses.put(role, pulse)));
        Duration heartbeat = spool.hostFiles()
                .intervals()
                .beat(spool.ledger().refresh().site().settings());
        for (Role role : Liveness.beating(pulses, other -> spool.hostFiles().pulse(host, other), heartbeat)
                .keySet()) {
            Pulse.DaemonId other = requireNonNull(pulses.get(role)).daemon();
            throw new SpoolException(
                    "the host name %s is in use by a daemon on machine %s (pid %d); give this one another with SYMQ_HOST"
                            .formatted(host, other.machine(), other.pid()));
        }
    }
}
