package symq.app.sim;

import static symq.app.sim.Scheduler.MILLISECOND;
import static symq.app.sim.Scheduler.SECOND;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import symq.model.site.FieldSpec;
import symq.model.site.Site;
import symq.spool.ledger.Founding;
import symq.spool.store.SpoolException;

/** One run: hosts race to make a spool, users and faults act on it, the faults cease, and all work must finish. */
public final class Simulation {
    private static final long TIME_TO_RECOVER = 300 * SECOND;
    private static final int SEGMENT_ENTRIES = 16;

    /** @param end when all was quiet, which with the rest tells whether two runs were the same */
    public record Summary(
            long entries,
            int launches,
            int taskLaunches,
            int dependentLaunches,
            long end,
            Map<Trouble, Integer> faults) {}

    /** Held here, since the logging system would forget the level of a logger that nobody refers to. */
    private static final java.util.logging.Logger PRODUCT_LOG = java.util.logging.Logger.getLogger("symq");

    static {
        PRODUCT_LOG.setLevel(java.util.logging.Level.SEVERE);
    }

    private final World world;
    private final Users users;
    private final Faults faults;

    private Simulation(long seed) {
        world = new World(seed);
        users = new Users(world);
        faults = new Faults(world);
    }

    /** @throws AssertionError naming the seed, if a promise is broken */
    public static Summary run(long seed) {
        return run(seed, List.of());
    }

    /** @param focus names of {@link Trouble} for a long storm of those alone; if empty, the seed chooses */
    public static Summary run(long seed, List<String> focus) {
        var simulation = new Simulation(seed);
        try {
            return simulation.run(focus);
        } catch (AssertionError | RuntimeException broken) {
            throw new AssertionError(
                    "seed %d, at %.3f s: %s"
                            .formatted(seed, simulation.world.scheduler.now() / 1e6, broken.getMessage()),
                    broken);
        }
    }

    private Summary run(List<String> focus) {
        world.nodes.addAll(List.of(
                new Node(world, "alpha", true),
                new Node(world, "beta", true),
                new Node(world, "gamma", world.random.nextBoolean())));
        found();
        world.nodes.forEach(Node::revive);
        world.focused = !focus.isEmpty();
        double share = world.random.nextDouble(0.2, 0.9);
        Stream.of(Trouble.values())
                .filter(trouble -> focus.isEmpty() ? world.random.nextDouble() < share : focus.contains(trouble.name()))
                .forEach(world.enabled::add);
        long stormEnd = world.scheduler.now() + (!focus.isEmpty() || world.random.nextInt(5) == 0 ? 60 : 20) * SECOND;
        repeatUntil(stormEnd, 4 * SECOND, users::act);
        repeatUntil(stormEnd, 2 * SECOND, faults::strike);
        runUntil(() -> world.scheduler.now() > stormEnd, stormEnd + TIME_TO_RECOVER);

        faults.cease();
        repeatUntil(Long.MAX_VALUE, 10 * SECOND, () -> users.putRight(world.referee.state()));
        runUntil(
                () -> world.referee.allQuiet() && world.commands.stream().noneMatch(Scheduler.Task::alive),
                stormEnd + TIME_TO_RECOVER);
        world.referee.checkAtTheEnd();
        return new Summary(
                world.referee.state().position().number(),
                world.referee.launches(),
                world.referee.taskLaunches(),
                world.referee.dependentLaunches(),
                world.scheduler.now(),
                world.struck);
    }

    private void found() {
        var settings = new Site.Settings(
                Duration.ofSeconds(1),
                Duration.ofSeconds(3),
                Duration.ofSeconds(3),
                false,
                null,
                2 + world.random.nextInt(2),
                3,
                null,
                null);
        List<FieldSpec> fields = world.nodes.stream()
                .map(node -> new FieldSpec(node.name, node.name, 2, null, null, null, 1, false, FieldSpec.Traits.NONE))
                .toList();
        var founding = new Founding(World.SERVICE, true, Site.of("sim", settings, fields, List.of()), SEGMENT_ENTRIES);
        world.enabled.add(Trouble.LOST_REPLY);
        var winners = new ArrayList<Node>();
        var founders = new ArrayList<Scheduler.Task>();
        for (Node node : world.nodes) {
            founders.add(world.scheduler.spawn(() -> {
                world.scheduler.sleep(world.upTo(50 * MILLISECOND));
                try {
                    if (founding.create(world.place(node.name, World.SERVICE, node))) {
                        winners.add(node);
                    }
                } catch (SpoolException failure) {
                    world.referee.tolerate(failure);
                }
            }));
        }
        while (founders.stream().anyMatch(Scheduler.Task::alive)) {
            world.scheduler.step();
        }
        world.enabled.clear();
        Referee.require(winners.size() <= 1, "promise 1: %d hosts each made the spool", winners.size());
        if (winners.isEmpty()) {

            found();
        }
    }

    private void repeatUntil(long end, long longestGap, Runnable action) {
        world.scheduler.after(world.upTo(longestGap), () -> {
            if (world.scheduler.now() < end) {
                action.run();
                repeatUntil(end, longestGap, action);
            }
        });
    }

    private void runUntil(BooleanSupplier done, long deadline) {
        while (!done.getAsBoolean()) {
            world.scheduler.step();
            world.referee.look();
            Referee.require(
                    world.scheduler.now() < deadline,
                    "work does not finish: %s",
                    world.referee.state().jobs());
        }
    }
}
