package symq.app.sim;

import static symq.app.sim.Scheduler.MILLISECOND;
import static symq.app.sim.Scheduler.SECOND;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import symq.model.event.Event;
import symq.model.site.Site;
import symq.planner.scheduling.PolicyPlanner;
import symq.spool.ledger.Founding;
import symq.spool.store.SpoolException;

/** One run: hosts race to make a spool, users and faults act on it, the faults cease, and all work must finish. */
public final class Simulation {
    private static final long TIME_TO_RECOVER = 300 * SECOND;
    private static final int SEGMENT_ENTRIES = 16;

    /** The head is then often packed at once. That makes a run slow, and matters only to a power loss. */
    private static final int SHORT_SEGMENT_ENTRIES = 2;

    /** @param end when all was quiet, which with the rest tells whether two runs were the same */
    public record Summary(long entries, long end, Map<Feature, Integer> reached, Map<Trouble, Integer> faults) {}

    private final World world;
    private final List<String> focus;

    private Simulation(long seed, List<String> focus) {
        this.focus = focus;
        Scenario unnamed =
                focus.isEmpty() ? Scenario.IN_TURN.get(Math.floorMod(seed, Scenario.IN_TURN.size())) : Scenario.PLAIN;
        world = new World(seed, named(Scenario.values()).findFirst().orElse(unnamed));
    }

    /** @throws AssertionError naming the seed, if a promise is broken */
    public static Summary run(long seed) {
        return run(seed, List.of());
    }

    /**
     * @param focus names of {@link Trouble} for a long storm of those alone, of a {@link Scenario}, or of a {@link
     *     Contest.Prize}; if empty, the seed chooses
     */
    public static Summary run(long seed, List<String> focus) {
        var simulation = new Simulation(seed, focus);
        try {
            return ProductLog.failingOnErrors(simulation::run);
        } catch (AssertionError | RuntimeException broken) {
            throw new AssertionError(
                    "seed %d, at %.3f s: %s"
                            .formatted(seed, simulation.world.scheduler.now() / 1e6, broken.getMessage()),
                    broken);
        }
    }

    private Summary run() {
        for (String host : world.sites.hosts) {
            boolean manages = world.nodes.size() < 2 || world.scenario == Scenario.CROWD || world.oneIn(2);
            world.nodes.add(new Node(world, host, manages));
        }
        world.clientsOutlive = focus.isEmpty() ? world.oneIn(3) : focus.contains(Trouble.SERVER_REBOOT.name());
        Site site = world.scenario == Scenario.CONTEST ? world.sites.halved() : world.sites.any();
        found(site);
        world.nodes.forEach(Node::revive);
        if (world.scenario == Scenario.CONTEST) {
            contest();
        } else {
            storm(site);
        }
        runUntil(() -> world.referee.allQuiet() && world.commands.stream().noneMatch(Scheduler.Task::alive));
        world.referee.checkAtTheEnd();
        return new Summary(
                world.referee.state().position().number(), world.scheduler.now(), world.reached, world.struck);
    }

    private void storm(Site site) {
        var users = new Users(world);
        var faults = new Faults(world);
        world.focused = !focus.isEmpty();
        double share = world.random.nextDouble(0.2, 0.9);
        (world.focused
                        ? named(Trouble.values())
                        : Stream.of(Trouble.values()).filter(_ -> world.random.nextDouble() < share))
                .forEach(world.enabled::add);
        boolean lasts = world.scenario == Scenario.PLAIN && (world.focused || world.oneIn(5));
        long end = world.scheduler.now() + (lasts ? 60 : 20) * SECOND;
        repeatUntil(end, 4 * SECOND, users::act);
        repeatUntil(end, 1500 * MILLISECOND, faults::strike);
        if (world.scenario == Scenario.RUSH) {
            world.scheduler.after(SECOND + world.upTo(10 * SECOND), users::flood);
        } else if (world.scenario == Scenario.URGENCY) {
            repeatUntil(end, 2 * SECOND, users::crowdIn);
        } else if (world.scenario == Scenario.CROWD) {
            repeatUntil(end, 3 * SECOND, world.referee::noteWhoRests);
        }
        runUntil(() -> world.scheduler.now() > end);

        faults.cease();
        var operator = new Operator(world, site);
        repeatUntil(Long.MAX_VALUE, 6 * SECOND, operator::putRight);
    }

    private void contest() {
        var contest = new Contest(
                world, named(Contest.Prize.values()).findFirst().orElse(world.any(List.of(Contest.Prize.values()))));
        runUntil(() -> world.sites.hosts.stream().allMatch(world.referee.state()::takesJobs));
        contest.begin();
        runUntil(contest::isWon);
        world.enabled.clear();
        contest.end();
    }

    private <T extends Enum<T>> Stream<T> named(T[] choices) {
        return Stream.of(choices).filter(choice -> focus.contains(choice.name()));
    }

    private void found(Site site) {
        boolean shortSegments = world.oneIn(focus.equals(List.of(Trouble.POWER_LOSS.name())) ? 2 : 25);
        var founding = new Founding(
                new Event.Founded(World.SERVICE, true, PolicyPlanner.LEARNING),
                site,
                shortSegments ? SHORT_SEGMENT_ENTRIES : SEGMENT_ENTRIES);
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
            found(site);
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

    private void runUntil(BooleanSupplier done) {
        long deadline = world.scheduler.now() + TIME_TO_RECOVER;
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
