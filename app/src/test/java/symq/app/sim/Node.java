package symq.app.sim;

import static symq.app.sim.Scheduler.MILLISECOND;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import symq.handler.Handler;
import symq.handler.Occupancy;
import symq.manager.Housekeeper;
import symq.manager.Manager;
import symq.model.AttemptId;
import symq.model.host.Pulse;
import symq.model.orders.Orders;
import symq.model.site.Hardware;
import symq.model.site.Host;
import symq.model.state.State;
import symq.planner.attempts.HostNews;
import symq.planner.scheduling.PolicyPlanner;
import symq.spool.Spool;
import symq.spool.store.SpoolException;
import symq.spool.store.Ticker;

/** One host: its clock, its jobs, and the real manager and handler, each as a process of its own. */
final class Node implements Ticker {
    final String name;
    final List<Scheduler.Task> daemons = new ArrayList<>();
    FakeWorkplace workplace;
    long skewSeconds;
    boolean hasRested;
    /** Its handler has ended, since another machine of its name may still run jobs. */
    boolean refused;

    private final World world;
    private final boolean manages;
    private Scheduler.Task handling;
    private Scheduler.Task managing;
    private Scheduler.Task housekeeping;
    private Handler handler;
    private Manager manager;
    private final Queue<Consumer<Spool>> guests = new ArrayDeque<>();
    private boolean stopping;
    private boolean dead;
    private final List<Scheduler.Task> tasks = new ArrayList<>();
    /** Machines that had this name, and are out of reach. */
    private final List<FakeWorkplace> predecessors = new ArrayList<>();

    private long asleepUntil;
    /** What the monotonic clock has missed. */
    private long unnoticed;

    private long clockStoppedUntil;

    Node(World world, String name, boolean manages) {
        this.world = world;
        this.name = name;
        this.manages = manages;
        workplace = boot();
    }

    @Override
    public Instant now() {
        return Instant.ofEpochSecond(1_800_000_000 + skewSeconds).plusMillis(world.scheduler.now() / MILLISECOND);
    }

    @Override
    public Duration elapsed() {
        return Duration.ofNanos(1000 * (world.scheduler.now() - unnoticed)).plusDays(name.hashCode() % 1000);
    }

    @Override
    public void pause(Duration length) {
        world.scheduler.sleep(length.toNanos() / 1000);
    }

    Scheduler.Task spawn(Runnable body) {
        Scheduler.Task task = world.scheduler.spawn(body);
        task.pause(asleepUntil - world.scheduler.now());
        tasks.removeIf(earlier -> !earlier.alive());
        tasks.add(task);
        return task;
    }

    /** For what a job does, which waits while the host sleeps. */
    void after(long delay, Runnable action) {
        world.scheduler.after(delay, () -> {
            long left = asleepUntil - world.scheduler.now();
            if (left > 0) {
                after(left, action);
            } else {
                action.run();
            }
        });
    }

    /** @param clockStops as in a suspended laptop, and unlike in a frozen container */
    void sleep(long length, boolean clockStops) {
        if (asleepUntil > world.scheduler.now()) {
            return;
        }
        asleepUntil = world.scheduler.now() + length;
        unnoticed += clockStops ? length : 0;
        clockStoppedUntil = clockStops ? asleepUntil : 0;
        tasks.forEach(task -> task.pause(length));
        FakeWorkplace before = workplace;
        world.scheduler.after(
                length - 1,
                () -> world.reachedIf(
                        before.isBusy() && world.referee.contactOf(name) == Host.Contact.LOST,
                        Feature.JOB_SLEPT_PAST_THE_TIMEOUT));
    }

    void die() {
        world.reachedIf(workplace.isBusy(), Feature.JOB_DIED_WITH_ITS_HOST);
        killProcesses();
        reboot();
        dead = true;
    }

    void killProcesses() {
        tasks.forEach(Scheduler.Task::kill);
    }

    boolean isOff() {
        return workplace.runs == 0;
    }

    boolean exists() {
        return !dead;
    }

    boolean isActiveManager() {
        return manager != null && managing.alive() && manager.isActive();
    }

    /** A script on another host starts a task here, as a handler lets it if its orders keep room for the attempt. */
    void startTask(AttemptId attempt) {
        if (handler != null && handling.alive() && asleepUntil <= world.scheduler.now()) {
            handler.ordersInForce().stream()
                    .flatMap(orders -> orders.orders().stream())
                    .filter(order -> order.attempt().equals(attempt)
                            && order.intent() == Orders.Intent.RESERVE
                            && order.incarnation().equals(workplace.incarnation()))
                    .filter(order -> !order.lendsProcessors()
                            && new Occupancy(
                                            handler.ordersInForce()
                                                    .orElseThrow()
                                                    .orders(),
                                            workplace.attempts())
                                    .hasRoom(attempt, workplace.claimOf(order)))
                    .forEach(workplace::startTask);
        }
    }

    /** Starts whichever daemons are not running. */
    void revive() {
        if (dead) {
            return;
        }
        // A manager rests only beside a handler that started with it, as in one daemon.
        var daemon = new Pulse.DaemonId(name, workplace.incarnation(), world.random.nextInt(1 << 22), 0);
        if (handling == null || !handling.alive()) {
            handler = null;
            stopping = false;
            handling = spawn(() -> handle(daemon));
        }
        if (manages && (managing == null || !managing.alive())) {
            managing = spawn(() -> manage(daemon));
        }
        if (manages && (housekeeping == null || !housekeeping.alive())) {
            housekeeping = spawn(this::keepHouse);
        }
        daemons.clear();
        Stream.of(handling, managing, housekeeping).filter(Objects::nonNull).forEach(daemons::add);
    }

    /** Asks the handler to stop, which it does once the ledger knows. */
    void stopCleanly() {
        if (handler != null) {
            handler.beginStop(false);
            stopping = true;
        }
    }

    /** Whether the ledger has been seen to know of a clean stop, and no handler has run since. */
    boolean isCleanlyStopped() {
        return stopping && !handling.alive() && handler.stopAcknowledged();
    }

    void finishStopping() {
        if (stopping) {
            handling.kill();
        }
    }

    void reboot() {
        daemons.forEach(Scheduler.Task::kill);
        asleepUntil = 0;
        // Commands outlive the reboot, and their clock must not go back.
        unnoticed -= Math.max(0, clockStoppedUntil - world.scheduler.now());
        clockStoppedUntil = 0;
        workplace.powerOff();
        switchOffPredecessors();
        workplace = boot();
    }

    void giveWayToANamesake() {
        daemons.forEach(Scheduler.Task::kill);
        world.processes.cutOff(name);
        predecessors.add(workplace);
        workplace = boot();
    }

    void switchOffPredecessors() {
        predecessors.forEach(FakeWorkplace::powerOff);
    }

    private FakeWorkplace boot() {
        refused = false;
        return new FakeWorkplace(world, name, name + predecessors.size());
    }

    /** As the daemon's {@code Predecessor} decides it, which looks at real processes and so cannot take part. */
    private boolean isRefused(Spool spool, Handler newcomer) {
        if (predecessors.isEmpty() || newcomer.enrolled()) {
            return false;
        }
        State state = spool.ledger().refresh();
        refused = state.host(name)
                .filter(known -> !known.incarnation().equals(workplace.incarnation()))
                .filter(known -> !HostNews.mayTakeName(state, known, workplace.residence()))
                .isPresent();
        world.reachedIf(refused, Feature.NAMESAKE_REFUSED);
        return refused;
    }

    /** A daemon that starts later finds the host as it was built. */
    void offer(Hardware hardware) {
        if (handler != null) {
            handler.offer(hardware);
        }
    }

    private void handle(Pulse.DaemonId daemon) {
        Spool spool = world.open(name, World.SERVICE, this);
        workplace.runs++;
        Handler mine = new Handler(spool.mailbox(name), workplace, this, daemon, world.sites.hardware());
        handler = mine;
        refused = false;
        repeat(
                400,
                () -> refused || (stopping && mine.stopAcknowledged()),
                () -> !isRefused(spool, mine) && mine.step());
    }

    private void manage(Pulse.DaemonId daemon) {
        manager = null;
        guests.clear();
        Spool spool = world.open(name, World.SERVICE, this);
        var mine = new Manager(spool, name, daemon, new PolicyPlanner(), this);
        manager = mine;
        repeat(300, () -> false, () -> {
            // Between its steps, since the ledger's lock cannot keep coroutines of one thread apart.
            while (!guests.isEmpty()) {
                guests.remove().accept(spool);
            }
            boolean busy = mine.step().foundWork();
            // A daemon's housekeeper shares the manager's ledger, and so may pack an entry that has only just been
            // committed.
            if (busy && world.oneIn(4)) {
                spool.ledger().pack();
            }
            return busy;
        });
    }

    /** Whether the command will run in the manager's process, as in a daemon that is its owner's resident. It may die with that. */
    boolean hosts(Consumer<Spool> command) {
        return isActiveManager() && !world.enabled.isEmpty() && world.oneIn(2) && guests.add(command);
    }

    private void keepHouse() {
        var housekeeper = new Housekeeper(world.open(name, World.SERVICE, this), this);
        repeat(6000, () -> false, () -> {
            housekeeper.step();
            return false;
        });
    }

    private void repeat(long idleMillis, BooleanSupplier done, BooleanSupplier step) {
        while (!done.getAsBoolean()) {
            boolean busy = false;
            try {
                busy = step.getAsBoolean();
            } catch (SpoolException failure) {
                world.referee.tolerate(failure);
            }
            world.scheduler.sleep(
                    (busy ? 5 : idleMillis / 3) * MILLISECOND + world.random.nextLong(idleMillis * MILLISECOND / 3));
        }
    }
}
