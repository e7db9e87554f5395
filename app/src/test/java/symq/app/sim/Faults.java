package symq.app.sim;

import static symq.app.sim.Scheduler.MILLISECOND;
import static symq.app.sim.Scheduler.SECOND;

import java.util.List;
import java.util.stream.Stream;

/** The faults that strike from outside a filesystem call. */
final class Faults {
    private final World world;

    Faults(World world) {
        this.world = world;
        world.onCommit = () -> {
            if (world.strikes(Trouble.POWER_LOSS, 0.02)) {
                world.scheduler.after(world.upTo(40 * MILLISECOND), this::losePower);
            }
        };
    }

    void strike() {
        Node node = world.any(world.nodes);
        Trouble trouble = world.any(List.of(Trouble.values()));
        Runnable fault = switch (trouble) {
            case CRASH ->
                () -> {
                    world.any(Stream.concat(
                                            node.daemons.stream(),
                                            world.commands.reversed().stream().limit(1))
                                    .toList())
                            .kill();
                    reviveLater(node);
                };
            case PAUSE -> () -> world.any(node.daemons).pause(world.upTo(20 * SECOND));
            case CLEAN_STOP ->
                () -> {
                    node.stopCleanly();
                    reviveLater(node);
                };
            case REBOOT ->
                () -> {
                    node.reboot();
                    reviveLater(node);
                };
            case CLOCK_SKEW -> () -> node.skewSeconds = world.random.nextLong(-3600, 3600);
            case STALLED_SERVER -> () -> world.server.stalledUntil = world.scheduler.now() + world.upTo(15 * SECOND);
            case FULL_DISK ->
                () -> {
                    world.server.full = true;
                    world.scheduler.after(world.upTo(15 * SECOND), () -> world.server.full = false);
                };
            case POWER_LOSS -> this::losePower;
            default -> null;
        };
        if (fault != null && world.strikes(trouble, 1)) {
            fault.run();
        }
    }

    /** Puts right all that is wrong, except for calls that are already stalled. */
    void cease() {
        world.enabled.clear();
        world.server.full = false;
        world.nodes.forEach(Node::finishStopping);
        world.nodes.forEach(Node::revive);
    }

    /** The server's host reboots, and every process that was using it is lost. Jobs on other hosts run on. */
    private void losePower() {
        world.outages++;
        world.caches.clear();
        world.commands.forEach(Scheduler.Task::kill);
        world.nodes.forEach(node -> node.daemons.forEach(Scheduler.Task::kill));
        world.nodes.getFirst().reboot();
        world.server.losePower(world.random);
        world.referee.readAgain();
        world.nodes.forEach(node -> world.scheduler.after(world.upTo(3 * SECOND), node::revive));
    }

    private void reviveLater(Node node) {
        world.scheduler.after(world.upTo(15 * SECOND), node::revive);
    }
}
