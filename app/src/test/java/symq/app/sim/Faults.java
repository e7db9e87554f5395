package symq.app.sim;

import static symq.app.sim.Scheduler.MILLISECOND;
import static symq.app.sim.Scheduler.SECOND;

import java.util.List;
import java.util.stream.Stream;
import symq.app.roles.LastReport;
import symq.model.request.Request;
import symq.model.site.Host;
import symq.model.state.State;
import symq.planner.attempts.InferredEnds;

/** The faults that strike from outside a filesystem call. */
final class Faults {
    private final World world;

    Faults(World world) {
        this.world = world;
        world.onDecisiveChange = () -> {
            if (world.strikes(Trouble.POWER_LOSS, 0.02)) {
                world.scheduler.after(world.upTo(40 * MILLISECOND), this::losePower);
            } else if (world.clientsOutlive && world.strikes(Trouble.SERVER_REBOOT, 0.02)) {
                world.scheduler.after(world.upTo(40 * MILLISECOND), this::rebootServer);
            } else if (world.strikes(Trouble.CRASH, world.focused ? 0.1 : 0.01)) {
                world.scheduler.after(world.upTo(10 * MILLISECOND), world.scheduler.current()::kill);
                world.nodes.forEach(this::reviveLater);
            }
        };
    }

    void strike() {
        Node node = world.anyNode();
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
            case SLEEP -> () -> node.sleep(world.upTo(20 * SECOND), world.random.nextBoolean());
            case DEATH -> canBeSpared(node) && world.oneIn(2) ? node::die : null;
            case DECLARED_DEAD ->
                () -> {
                    node.reboot();
                    reviveLater(node);
                    Command.run(world, world.anyNode(), world.anOperator(), command -> command.declareDead(node));
                };
            case NAMESAKE ->
                canBeSpared(node) && world.oneIn(2)
                        ? () -> {
                            node.giveWayToANamesake();
                            reviveLater(node);
                        }
                        : null;
            case FENCE -> () -> Command.run(world, node, World.SERVICE, this::fence);
            case SITE_CHANGE ->
                () -> Command.run(
                        world,
                        node,
                        world.anOperator(),
                        command -> command.ask(new Request.ApplySite(world.sites.any(), null, null)));
            case CLOCK_SKEW -> () -> node.skewSeconds = world.random.nextLong(-3600, 3600);
            case STALLED_SERVER -> () -> world.server.stalledUntil = world.scheduler.now() + world.upTo(15 * SECOND);
            case FULL_DISK ->
                () -> {
                    world.server.full = true;
                    world.scheduler.after(world.upTo(15 * SECOND), () -> world.server.full = false);
                };
            case POWER_LOSS -> this::losePower;
            case SERVER_REBOOT -> world.clientsOutlive ? this::rebootServer : null;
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

    /** The steps of the daemon's {@code Fencer}, which runs real programs and so cannot take part. */
    private void fence(Command command) {
        State state = command.spool().ledger().refresh();
        for (Host host : state.hosts()) {
            if (host.contact() == Host.Contact.LOST && !world.enabled.isEmpty()) {
                InferredEnds attempts = InferredEnds.ofAll(state, host.name(), "switched off");
                world.node(host.name()).reboot();
                reviveLater(world.node(host.name()));
                LastReport.enter(command.spool(), host);
                var _ = command.spool().ledger().commit(attempts::decide);
            }
        }
    }

    /** The first has the server, and a job may need two hosts. */
    private boolean canBeSpared(Node node) {
        return !node.equals(world.nodes.getFirst()) && world.nodes.stream().allMatch(Node::exists);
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

    private void rebootServer() {
        Node server = world.nodes.getFirst();
        world.caches.remove(server.name);
        server.killProcesses();
        server.reboot();
        world.server.losePower(world.random);
        world.referee.readAgain();
        world.scheduler.after(world.upTo(3 * SECOND), server::revive);
    }

    private void reviveLater(Node node) {
        world.scheduler.after(world.upTo(15 * SECOND), node::revive);
    }
}
