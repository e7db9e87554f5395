package symq.app.roles;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.app.liveness.Liveness;
import symq.app.localfiles.CgroupNote;
import symq.app.localfiles.HostDirectory;
import symq.app.mail.Sendmail;
import symq.app.resident.Build;
import symq.handler.Handler;
import symq.handler.StepDesk;
import symq.handler.TaskDesk;
import symq.handler.hardware.GpuChoice;
import symq.handler.hardware.GpuLook;
import symq.handler.hardware.Inventory;
import symq.handler.hardware.JobCgroups;
import symq.handler.hardware.Survey;
import symq.handler.launch.Installation;
import symq.handler.local.LocalWorkplace;
import symq.handler.shepherd.ForkServer;
import symq.model.site.Hardware;
import symq.model.site.Host;
import symq.model.state.Decision;
import symq.model.state.Draft;
import symq.model.state.State;
import symq.model.text.Sizes;
import symq.planner.admission.Admission;
import symq.planner.attempts.HostNews;
import symq.spool.Spool;
import symq.spool.disk.ChangeWatcher;
import symq.spool.disk.RealDisk;
import symq.spool.hosts.Startups;
import symq.spool.migration.Format1Spool;
import symq.spool.store.SpoolException;
import symq.spool.store.Ticker;

/**
 * The handler and its thread.
 *
 * <p>On starting and stopping, the daemon commits its own report as a steward would, so neither waits for a manager.
 */
public final class HandlerRole {
    private static final Logger LOG = LoggerFactory.getLogger(HandlerRole.class);
    private static final Duration POLL = Duration.ofMillis(10);
    private static final Duration ENROLMENT_PATIENCE = Duration.ofSeconds(20);

    private final Spool spool;
    private final String host;
    private final Startups.Overrides overrides;
    private final Inventory inventory;
    private final HardwareMonitor monitor;
    private final ForkServer server;
    private final LocalWorkplace workplace;
    private final Handler handler;
    private final TaskDesk tasks;
    private final Loop loop;
    private final CgroupNote note;
    private JobCgroups noted;
    private Hardware offered;
    private volatile boolean superseded;

    public HandlerRole(
            Spool spool,
            String host,
            Startups.Overrides overrides,
            HostDirectory directory,
            RealDisk disk,
            ForkServer server) {
        this.spool = spool;
        this.server = server;
        this.host = host;
        this.overrides = overrides;
        var bell = new ChangeWatcher(disk, () -> spool.hostFiles().intervals().polling());
        monitor = new HardwareMonitor(GpuChoice.parse(overrides.visibleGpus()), server, bell::ring);
        HardwareMonitor.News first = monitor.start();
        Survey found = requireNonNull(first.survey());
        Path requests = spool.tasks().prepare(host);
        bell.watch(Stream.concat(spool.watchedByHandler(host).stream(), Stream.of(requests))
                .toList());
        boolean shared = spool.ledger().refresh().shared();
        Path attempts = directory.attempts(shared);
        Installation installation = installation();
        workplace = LocalWorkplace.open(attempts, installation, server, bell::ring, this::isOnThisMachine);
        note = new CgroupNote(attempts);
        noted = monitor.cgroups();
        note.write(noted);
        State state = spool.ledger().refresh();
        List<Hardware.Gpu> before = state.host(host)
                .filter(known -> known.incarnation().equals(workplace.incarnation()))
                .map(known -> known.hardware().gpus())
                .orElse(List.of());
        inventory = Inventory.resuming(found, before, state.jobsOn(host).isEmpty());
        workplace.bindTo(found.allowedCpus());
        // Before the first report, so that no job is sent to a card that is busy already.
        Optional.ofNullable(first.look()).ifPresent(this::takeLook);
        offered = hardware();
        handler = new Handler(spool.mailbox(host), workplace, Ticker.SYSTEM, Liveness.self(), offered);
        tasks = new TaskDesk(
                spool.tasks(Format1Spool.envelope(spool.id())),
                spool.mailbox(host),
                host,
                workplace,
                workplace,
                new StepDesk(spool.steps(), host, Ticker.SYSTEM),
                () -> bell.mayHaveNews(requests));
        loop = new Loop("handler", bell, this::step);
    }

    /** Returns once the ledger has this host as up. */
    public void start() {
        Duration deadline = Ticker.SYSTEM.elapsed().plus(ENROLMENT_PATIENCE);
        while (!enrol()) {
            if (Ticker.SYSTEM.elapsed().compareTo(deadline) > 0) {
                throw new SpoolException(
                        "host %s could not enrol; is another machine using that name?".formatted(host));
            }
            Ticker.SYSTEM.pause(POLL);
        }
        loop.start();
    }

    /** Looks before it reports, since that replaces the last word of a predecessor. */
    private boolean enrol() {
        PreviousHandler.succeed(spool, host, workplace, server);
        return isUp(announce());
    }

    public boolean superseded() {
        return superseded;
    }

    /** Ends the thread, and unless another daemon is about to follow, tells the cluster. */
    public void stop(StopMode ending, Duration patience) {
        monitor.close();
        if (!loop.end(patience)) {
            return;
        }
        try {
            if (ending == StopMode.STOP || ending == StopMode.KILL_JOBS) {
                sayGoodbye(ending == StopMode.KILL_JOBS, patience);
            }
        } finally {
            workplace.close();
        }
    }

    private void sayGoodbye(boolean killJobs, Duration patience) {
        handler.beginStop(killJobs);
        if (killJobs) {
            recordKill();
        }
        Duration killDelay = announce().site().settings().longestKillDelay();
        Duration deadline = Ticker.SYSTEM.elapsed().plus(patience).plus(killJobs ? killDelay : Duration.ZERO);
        while (!handler.stopAcknowledged() && Ticker.SYSTEM.elapsed().compareTo(deadline) < 0) {
            Ticker.SYSTEM.pause(POLL);
            var _ = announce();
        }
    }

    /** So that each job says why it ended. */
    private void recordKill() {
        try {
            var _ = spool.ledger().commit(head -> Admission.endJobsOf(head, host));
        } catch (SpoolException unwritable) {
            LOG.warn("cannot record who ended the jobs: {}", unwritable.getMessage());
        }
    }

    private Loop.Outcome step() {
        // Every launch would fail and count against the host. The next daemon makes them.
        if (server.isLost()) {
            return new Loop.Outcome(false, Duration.ofSeconds(1));
        }
        try {
            boolean news = handler.step();
            news |= handler.ordersInForce().map(tasks::step).orElse(false);
            news |= updateHardware();
            return new Loop.Outcome(news, handler.untilNextBeat());
        } finally {
            superseded = handler.superseded();
        }
    }

    private boolean updateHardware() {
        HardwareMonitor.News news = monitor.take();
        Optional.ofNullable(news.survey()).ifPresent(inventory::saw);
        if (!noted.equals(monitor.cgroups())) {
            noted = monitor.cgroups();
            note.write(noted);
        }
        boolean settled = inventory.settle(handler::unused);
        if (settled) {
            workplace.bindTo(inventory.inForce().allowedCpus());
            Hardware now = hardware();
            LOG.info(
                    "the hardware has changed, and is now {} processor(s), {} of memory and {} GPU(s), {} out of service",
                    now.processors(),
                    Sizes.format(now.memoryBytes()),
                    now.gpus().size(),
                    now.gpus().stream().filter(gpu -> gpu.fault() != null).count());
        }
        Optional.ofNullable(news.look()).ifPresent(this::takeLook);
        if (!settled && (news.look() == null || hardware().equals(offered))) {
            return false;
        }
        offered = hardware();
        handler.offer(offered);
        return true;
    }

    private void takeLook(GpuLook look) {
        monitor.wish(workplace.gpus().see(look, hardware().gpus()));
    }

    private Hardware hardware() {
        return workplace.withOutsiders(OfferedHardware.of(inventory.inForce().hardware(), overrides));
    }

    private State announce() {
        State state = spool.ledger().refresh();
        state.host(host).ifPresent(known -> spool.hostFiles().publishOrders(state, known));
        var _ = handler.step();
        var news = new HostNews(host, spool.hostFiles().report(host).orElse(null), Duration.ZERO, true);
        var _ = spool.ledger().commit(head -> {
            var draft = new Draft(head);
            news.addEventsTo(draft);
            return Decision.of(draft.events());
        });
        return spool.ledger().refresh();
    }

    private boolean isOnThisMachine(String other) {
        return spool.hostFiles()
                .report(other)
                .filter(report -> Liveness.isLocal(report.pulse()))
                .isPresent();
    }

    private boolean isUp(State state) {
        return state.host(host)
                .filter(known -> known.contact() == Host.Contact.UP
                        && known.incarnation().equals(workplace.incarnation())
                        && known.hardware().equals(hardware()))
                .isPresent();
    }

    private Installation installation() {
        // A job's own commands must find this host's resident and locks, and send mail as it does.
        var variables = new HashMap<>(System.getenv());
        variables.keySet().retainAll(Set.of("SYMQ_LOCAL_DIR", Sendmail.VARIABLE));
        return new Installation(
                Build.shepherd(),
                Build.home().resolve("bin"),
                spool.root(),
                host,
                spool.ledger().refresh().shared(),
                Map.copyOf(variables),
                monitor::cgroups,
                monitor::gpuOrder);
    }
}
