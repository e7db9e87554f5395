package symq.app.crowd;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import symq.handler.Handler;
import symq.handler.StepDesk;
import symq.handler.TaskDesk;
import symq.manager.Housekeeper;
import symq.manager.Manager;
import symq.model.host.Pulse;
import symq.model.site.Hardware;
import symq.planner.scheduling.PolicyPlanner;
import symq.spool.Spool;
import symq.spool.store.Ticker;

/** One host's daemon with both roles. Its loops are a daemon's on a network filesystem, where no file event comes. */
final class Member {
    private static final Duration HOUSEKEEPING = Duration.ofSeconds(2);

    final String name;
    private final Spool spool;
    private final Sleepers workplace;
    private final Handler handler;
    private final TaskDesk tasks;
    private final Manager manager;
    private final Housekeeper housekeeper;
    private Duration handlerPoll = Duration.ZERO;
    private Duration managerPoll = Duration.ZERO;
    private volatile boolean dead;
    private volatile boolean handlerDead;

    Member(Spool spool, String name, int processors, Ticker ticker, Duration jobLength) {
        this.name = name;
        this.spool = spool;
        var _ = spool.watchedByHandler(name);
        var _ = spool.tasks().prepare(name);
        var daemon = new Pulse.DaemonId(name, "boot", 1, 0);
        workplace = new Sleepers(name, ticker, jobLength);
        handler = new Handler(
                spool.mailbox(name),
                workplace,
                ticker,
                daemon,
                Hardware.withoutLayout(processors, 1L << 36, List.of()));
        tasks = new TaskDesk(
                spool.tasks(),
                spool.mailbox(name),
                name,
                workplace,
                null,
                new StepDesk(spool.steps(), name, ticker),
                () -> false);
        manager = new Manager(spool, name, daemon, new PolicyPlanner(), ticker);
        housekeeper = new Housekeeper(spool, ticker);
    }

    /** Puts its manager's heartbeat in the spool. */
    void arrive() {
        var _ = manager.step();
    }

    void start(Clockwork clockwork, Duration delay) {
        List<Supplier<Duration>> loops = List.of(this::handle, this::manage, this::keepHouse, this::check);
        loops.forEach(loop -> clockwork.repeat(delay, () -> dead ? Optional.empty() : Optional.of(loop.get())));
    }

    void die() {
        dead = true;
    }

    /** Its manager goes on. */
    void loseHandler() {
        handlerDead = true;
    }

    boolean isActive() {
        return !dead && manager.isActive();
    }

    private Duration handle() {
        if (handlerDead) {
            return HOUSEKEEPING;
        }
        boolean news = handler.step();
        news |= handler.ordersInForce().map(tasks::step).orElse(false);
        handlerPoll = spool.hostFiles().intervals().polling().after(handlerPoll, news);
        return Collections.min(List.of(
                handlerPoll, handler.untilNextBeat(), workplace.untilNextEnd().orElse(handlerPoll)));
    }

    private Duration manage() {
        Manager.Step step = manager.step();
        managerPoll = spool.hostFiles().intervals().managerPolling().after(managerPoll, step.foundWork());
        // A real standby polls too, but its step then touches no file.
        return manager.isActive() ? Collections.min(List.of(managerPoll, step.nextDue())) : step.nextDue();
    }

    private Duration keepHouse() {
        if (manager.isActive()) {
            housekeeper.step();
        }
        return HOUSEKEEPING;
    }

    private Duration check() {
        spool.checkPresent();
        return spool.hostFiles().intervals().check();
    }
}
