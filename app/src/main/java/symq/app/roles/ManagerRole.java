package symq.app.roles;

import java.time.Duration;
import symq.app.liveness.Liveness;
import symq.manager.Housekeeper;
import symq.manager.Manager;
import symq.planner.scheduling.PolicyPlanner;
import symq.spool.Spool;
import symq.spool.disk.ChangeWatcher;
import symq.spool.disk.RealDisk;
import symq.spool.store.Ticker;

/** The manager on one thread, and its housekeeper and fencer on another. */
public final class ManagerRole {
    private static final Duration HOUSEKEEPING = Duration.ofSeconds(2);

    private final Manager manager;
    private final Loop loop;
    private final Loop housekeeping;

    public ManagerRole(Spool spool, String host, RealDisk disk) {
        manager = new Manager(spool, host, Liveness.self(), new PolicyPlanner(), Ticker.SYSTEM);
        var bell = new ChangeWatcher(disk, () -> spool.hostFiles().intervals().managerPolling());
        bell.watch(spool.watchedByManager(), Spool::isNewsToManager);
        loop = new Loop("manager", bell, () -> {
            Manager.Step step = manager.step();
            return new Loop.Outcome(step.foundWork(), step.nextDue());
        });
        var housekeeper = new Housekeeper(spool, Ticker.SYSTEM);
        var fencer = new Fencer(spool, manager::stewards);
        housekeeping = new Loop("housekeeper", new ChangeWatcher(disk), () -> {
            fencer.step();
            if (manager.isActive()) {
                housekeeper.step();
            }
            return new Loop.Outcome(false, HOUSEKEEPING);
        });
    }

    /** Returns once its heartbeat is in the spool. */
    public void start() {
        var _ = manager.step();
        loop.start();
        housekeeping.start();
    }

    public void stop(StopMode ending, Duration patience) {
        var _ = housekeeping.end(patience);
        if (loop.end(patience) && ending != StopMode.SILENTLY) {
            manager.leave();
        }
    }
}
