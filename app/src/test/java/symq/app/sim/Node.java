package symq.app.sim;

import static symq.app.sim.Scheduler.MILLISECOND;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import symq.handler.Handler;
import symq.model.host.Pulse;
import symq.model.site.Hardware;
import symq.planner.scheduling.PolicyPlanner;
import symq.qmgr.manager.Housekeeper;
import symq.qmgr.manager.Manager;
import symq.spool.Spool;
import symq.spool.store.SpoolException;
import symq.spool.store.Ticker;

/** One host: its clock, its jobs, and the real manager and handler, each as a process of its own. */
final class Node implements Ticker {
    static final Hardware HARDWARE = Hardware.withoutLayout(2, 4L << 30, List.of());

    final String name;
    final List<Scheduler.Task> daemons = new ArrayList<>();
    FakeWorkplace workplace;
    long skewSeconds;

    private final World world;
    private final boolean manages;
    private Scheduler.Task handling;
    private Scheduler.Task managing;
    private Scheduler.Task housekeeping;
    private Handler handler;
    private boolean stopping;

    Node(World world, String name, boolean manages) {
        this.world = world;
        this.name = name;
        this.manages = manages;
        workplace = new FakeWorkplace(world, name);
    }

    @Override
    public Instant now() {
        return Instant.ofEpochSecond(1_800_000_000 + skewSeconds).plusMillis(world.scheduler.now() / MILLISECOND);
    }

    @Override
    public Duration elapsed() {
        return Duration.ofNanos(1000 * world.scheduler.now()).plusDays(name.hashCode() % 1000);
    }

    @Override
    public void pause(Duration length) {
        world.scheduler.sleep(length.toNanos() / 1000);
    }

    /** Starts whichever daemons are not running. */
    void revive() {
        if (handling == null || !handling.alive()) {
            handler = null;
            stopping = false;
            handling = world.scheduler.spawn(this::handle);
        }
        if (manages && (managing == null || !managing.alive())) {
            managing = world.scheduler.spawn(this::manage);
        }
        if (manages && (housekeeping == null || !housekeeping.alive())) {
            housekeeping = world.scheduler.spawn(this::keepHouse);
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
        workplace.powerOff();
        workplace = new FakeWorkplace(world, name);
    }

    private void handle() {
        Spool spool = world.open(name, World.SERVICE, this);
        workplace.runs++;
        Handler mine = new Handler(spool.mailbox(name), workplace, this, identity(), HARDWARE);
        handler = mine;
        repeat(400, () -> stopping && mine.stopAcknowledged(), mine::step);
    }

    private void manage() {
        var manager = new Manager(world.open(name, World.SERVICE, this), name, identity(), new PolicyPlanner(), this);
        repeat(300, () -> false, () -> manager.step().foundWork());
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

    private Pulse.DaemonId identity() {
        return new Pulse.DaemonId(name, workplace.incarnation(), world.random.nextInt(1 << 22));
    }
}
