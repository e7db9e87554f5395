package symq.app.startstop;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.app.daemon.Daemon;
import symq.app.daemon.DaemonOptions;
import symq.app.daemon.DaemonOptions.Keeper;
import symq.app.liveness.Liveness;
import symq.app.localfiles.HostDirectory;
import symq.app.localfiles.LocalLock;
import symq.app.locate.Address;
import symq.app.roles.StopMode;
import symq.app.service.Service;
import symq.app.session.Session;
import symq.handler.hardware.GpuChoice;
import symq.model.site.Host;
import symq.model.state.State;
import symq.spool.Spool;
import symq.spool.hosts.Startups.Overrides;
import symq.spool.hosts.Startups.Role;
import symq.spool.migration.Format1Spool;
import symq.spool.store.SpoolException;
import symq.spool.store.Ticker;

/** Starts and stops this host's daemons on a command's behalf. */
public final class Starter {
    private static final Duration TURN_PATIENCE = Duration.ofMinutes(2);
    private static final Duration POLL = Duration.ofMillis(10);

    private final Session session;
    private final Address address;
    private final Spool spool;

    public Starter(Session session, Address address, Spool spool) {
        this.session = session;
        this.address = address;
        this.spool = spool;
    }

    /**
     * For {@code qsub} on a personal spool: starts the first host of a site that has none, or revives a daemon of this
     * host that died. One that was stopped on purpose stays stopped.
     *
     * @return a warning, if no host is taking jobs
     */
    public Optional<String> reviveIfDue() {
        State state = spool.ledger().asLastSeen();
        try {
            if (mayStart(state)
                    && state.host(address.host())
                            .filter(host -> host.contact() == Host.Contact.STOPPED)
                            .isPresent()) {
                stopOlderDaemons();
            }
            if (mayStart(state) && !due(state).isEmpty()) {
                inTurn(() -> {
                    Map<Role, Overrides> due = due(spool.ledger().refresh());
                    due.keySet().removeAll(running().keySet());
                    if (due.isEmpty()) {
                        return;
                    }
                    if (running().isEmpty() && service().isEnabled()) {
                        service().start();
                    } else {
                        spawn(due.keySet(), due.getOrDefault(Role.HANDLER, Overrides.NONE));
                        if (due.containsKey(Role.HANDLER)) {
                            tellOfGpus();
                        }
                    }
                });
                state = spool.ledger().refresh();
            }
        } catch (SpoolException failure) {
            if (state.machine().fields().isEmpty()) {
                throw failure;
            }
            return Optional.of("this host's daemon could not be started: " + failure.getMessage());
        }
        return state.hosts().stream().anyMatch(Host::takesJobs)
                ? Optional.empty()
                : Optional.of("no host is taking jobs, so this one will wait; see symq status, or run symq start");
    }

    /** Whether the caller may start a daemon unasked. One that a job started would be bound to its processors, and end with it. */
    boolean mayStart(State state) {
        return !state.shared()
                && state.owner().uid() == session.user().uid()
                && session.variable("SYMQ_ATTEMPT").isEmpty();
    }

    /** A daemon of the spool's former format leaves by itself, but holds this host's locks until it has noticed. */
    public void stopOlderDaemons() {
        running().forEach((role, pid) -> {
            if (spool.hostFiles(Format1Spool.envelope(spool.id()))
                    .pulse(address.host(), role)
                    .filter(pulse -> Liveness.isLocal(pulse) && pulse.daemon().pid() == pid)
                    .isPresent()) {
                terminate(pid, false);
            }
        });
    }

    /** Stops that daemon, unless it has gone, and revives its roles from the caller. Jobs run on. */
    Optional<String> replace(long pid) {
        inTurn(() -> {
            if (running().containsValue(pid)) {
                terminate(pid, false);
            }
        });
        return reviveIfDue();
    }

    /**
     * Starts those of the roles that are not running, and returns them once they are ready. An enabled host has the
     * roles of its unit instead.
     */
    public Set<Role> start(Set<Role> roles, Overrides overrides) {
        Set<Role> missing = EnumSet.copyOf(roles);
        inTurn(() -> {
            missing.removeAll(running().keySet());
            if (missing.isEmpty()) {
                return;
            }
            Service service = service();
            if (!service.isEnabled()) {
                spawn(missing, overrides);
                return;
            }
            if (!options(roles, overrides, Keeper.SYSTEMD).startOptions().isEmpty()) {
                throw new SpoolException("%s starts this host; %s".formatted(service.name(), service.howToChange()));
            }
            missing.clear();
            if (running().isEmpty()) {
                service.start();
                missing.addAll(running().keySet());
            }
        });
        return missing;
    }

    /** Has systemd run the daemon from now on, in place of any that runs. The caller must not be one of those. */
    public void enable(Set<Role> roles, Overrides overrides) {
        Service service = service();
        inTurn(() -> {
            service.enable(options(roles, overrides, Keeper.SYSTEMD).startOptions());
            Set.copyOf(running().values()).forEach(pid -> terminate(pid, false));
            // Or qsub would revive a role that the unit does not have.
            spool.startups().forget(address.host());
            service.start();
        });
    }

    /** With the GPUs that the caller's {@code CUDA_VISIBLE_DEVICES} leaves. */
    public Overrides withCallersGpus(Overrides overrides) {
        GpuChoice choice = GpuChoice.in(session.environment());
        return overrides.withVisibleGpus(choice == null ? null : choice.text());
    }

    /** Says why this host's handler offers fewer GPUs than there are, if it does. */
    public void tellOfGpus() {
        spool.ledger()
                .refresh()
                .host(address.host())
                .ifPresent(host -> GpuNotice.lines(host.name(), host.hardware(), gpuChoice())
                        .forEach(session::complain));
    }

    /** What this host's handler was started with. */
    public @Nullable GpuChoice gpuChoice() {
        return GpuChoice.parse(spool.startups()
                .recall(address.host(), Role.HANDLER)
                .map(Overrides::visibleGpus)
                .orElse(null));
    }

    public Service service() {
        return Service.of(session, address, spool.ledger().founding().shared());
    }

    /** Turns the caller's own process into the daemon. */
    public void become(Set<Role> roles, Overrides overrides, Keeper keeper) {
        session.exec(options(roles, overrides, keeper).mainArguments());
    }

    /**
     * Returns once they have stopped.
     *
     * @param self the daemon that is running this very command, if one is
     * @return whether any was running
     */
    public boolean stop(boolean killJobs, @Nullable Daemon self) {
        var pids = new LinkedHashSet<Long>();
        inTurn(() -> {
            if (killJobs) {
                stopOlderDaemons();
            }
            if (running().isEmpty()) {
                callOffRestart();
            }
            // Jobs outlive their daemon, and only a handler can end them and say so.
            Map<Role, Long> running = running();
            if (killJobs
                    && !running.containsKey(Role.HANDLER)
                    && !spool.ledger().refresh().jobsOn(address.host()).isEmpty()) {
                spawn(
                        Set.of(Role.HANDLER),
                        spool.startups().recall(address.host(), Role.HANDLER).orElse(Overrides.NONE));
                running = running();
            }
            // A machine that merely shares the name must not speak for the host.
            if (!running.isEmpty() || !isAnothersName()) {
                forgetStartups();
            }
            pids.addAll(running.values());
            for (long pid : pids) {
                if (pid != ProcessHandle.current().pid()) {
                    terminate(pid, killJobs);
                } else if (self != null) {
                    self.stop(killJobs ? StopMode.KILL_JOBS : StopMode.STOP);
                }
            }
        });
        return !pids.isEmpty();
    }

    /** The pid of the daemon that plays each role on this host. */
    public Map<Role, Long> running() {
        HostDirectory directory = directory();
        var pids = new TreeMap<Role, Long>();
        for (Role role : Role.values()) {
            // A daemon takes a moment to notice that its lock has been removed.
            if (Files.notExists(directory.lock(role))) {
                spool.hostFiles()
                        .pulse(address.host(), role)
                        .filter(pulse -> Liveness.isLocal(pulse)
                                && directory.isUsedBy(pulse.daemon().pid()))
                        .ifPresent(pulse -> pids.put(role, pulse.daemon().pid()));
            }
        }
        pids.putAll(directory.lockHolders());
        return pids;
    }

    public HostDirectory directory() {
        return HostDirectory.of(session, spool, address.host());
    }

    private void callOffRestart() {
        Service service = service();
        try {
            if (service.isEnabled()) {
                service.stop();
            }
        } catch (SpoolException failure) {
            session.complain("%s may start this host again: %s".formatted(service.name(), failure.getMessage()));
        }
    }

    private boolean isAnothersName() {
        return Stream.of(Role.values())
                .flatMap(role -> spool.hostFiles().pulse(address.host(), role).stream())
                .anyMatch(Liveness::mayBeAliveElsewhere);
    }

    private void forgetStartups() {
        spool.startups().forget(address.host());
        if (Stream.of(Role.values())
                .anyMatch(role -> spool.startups().recall(address.host(), role).isPresent())) {
            directory().markStopped();
        }
    }

    private Map<Role, Overrides> due(State state) {
        var due = new TreeMap<Role, Overrides>();
        if (state.hosts().isEmpty() && state.site().fields().isEmpty() && state.autoJoin()) {
            Stream.of(Role.values()).forEach(role -> due.put(role, withCallersGpus(Overrides.NONE)));
            return due;
        }
        Set<Role> running = running().keySet();
        for (Role role : Role.values()) {
            if (!running.contains(role) && !Files.exists(directory().stopMarker())) {
                spool.startups()
                        .recallForRevival(address.host(), role)
                        .ifPresent(overrides -> due.put(role, overrides));
            }
        }
        return due;
    }

    private void spawn(Set<Role> roles, Overrides overrides) {
        Session.Spawned spawned =
                session.spawn(options(roles, overrides, Keeper.ITSELF).mainArguments());
        if (spawned.exitStatus().isPresent()) {
            String said = spawned.output().strip();
            throw new SpoolException(
                    said.isEmpty() ? "the daemon exited; see " + directory().log(roles) : said);
        }
    }

    private void terminate(long pid, boolean killJobs) {
        HostDirectory directory = directory();
        Duration deadline = Ticker.SYSTEM
                .elapsed()
                .plus(TURN_PATIENCE)
                .plus(spool.ledger().refresh().site().settings().longestKillDelay());
        try {
            if (killJobs) {
                Files.write(directory.killMarker(pid), new byte[0]);
            }
            if (Liveness.isDaemon(pid)) {
                ProcessHandle.of(pid).ifPresent(ProcessHandle::destroy);
            }
            while (running().containsValue(pid) || Liveness.isDaemon(pid)) {
                if (Ticker.SYSTEM.elapsed().compareTo(deadline) > 0) {
                    throw doesNotStop(pid);
                }
                Ticker.SYSTEM.pause(POLL);
                session.flush();
            }
            Files.deleteIfExists(directory.killMarker(pid));
        } catch (IOException failure) {
            throw directory.unusable(failure);
        }
    }

    static SpoolException doesNotStop(long pid) {
        return new SpoolException("the daemon with pid %d does not stop; kill -9 %1$d harms no job".formatted(pid));
    }

    private DaemonOptions options(Set<Role> roles, Overrides overrides, Keeper keeper) {
        return new DaemonOptions(address, directory(), session.socket().orElse(null), roles, overrides, keeper);
    }

    private void inTurn(Runnable action) {
        HostDirectory directory = directory();
        directory.create();
        try (LocalLock _ = LocalLock.acquire(directory.turn(), TURN_PATIENCE)
                .orElseThrow(() -> new SpoolException("another command is still starting or stopping this host"))) {
            action.run();
        } catch (IOException failure) {
            throw directory.unusable(failure);
        }
    }
}
