package symq.app.sim;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import symq.model.User;
import symq.spool.Spool;
import symq.spool.store.SpoolException;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;

/** What all parts of one run share. Everything follows from the seed. */
final class World {
    static final Path ROOT = Path.of("/spool");
    static final User SERVICE = new User(900, "symq");
    static final User OPERATOR = new User(901, "olga");
    static final User ANN = new User(1000, "ann");
    static final User BOB = new User(1001, "bob");

    final Scheduler scheduler = new Scheduler();
    final Server server = new Server();
    final SplittableRandom random;
    final Scenario scenario;
    final Sites sites;
    final Set<Trouble> enabled = EnumSet.noneOf(Trouble.class);

    /** Whether the storm dwells on a few faults. Caches are then staler, as some holes need two stale answers in a row. */
    boolean focused;

    final Map<Trouble, Integer> struck = new TreeMap<>();
    final Map<Feature, Integer> reached = new TreeMap<>();
    final List<Node> nodes = new ArrayList<>();
    final List<Scheduler.Task> commands = new ArrayList<>();
    final Map<String, Mount.Cache> caches = new HashMap<>();
    final Wishes wishes = new Wishes();
    final Processes processes = new Processes(this);
    final Referee referee = new Referee(this);
    /** Told of each move of the token or of a launch permit, and of each entry deleted: the moments at which a fault does most harm. */
    Runnable onDecisiveChange = () -> {};

    /** Whether the first host has the server's disk as a local one. */
    final boolean serverIsAHost;
    /** Whether all have, as when they are names for one machine. */
    final boolean allLocal;

    /** Whether the other hosts are clients that may outlive the server. Their changes are then durable at once. */
    boolean clientsOutlive;

    long outages;

    World(long seed, Scenario scenario) {
        random = new SplittableRandom(seed);
        this.scenario = scenario;
        sites = new Sites(this);
        allLocal = oneIn(3);
        serverIsAHost = !oneIn(4);
    }

    void reached(Feature feature) {
        reached.merge(feature, 1, Integer::sum);
    }

    void reachedIf(boolean seen, Feature feature) {
        if (seen) {
            reached(feature);
        }
    }

    boolean hasReached(Feature feature) {
        return reached.containsKey(feature);
    }

    Node node(String name) {
        return nodes.get(sites.hosts.indexOf(name));
    }

    Node anyNode() {
        return any(nodes.stream().filter(Node::exists).toList());
    }

    User anOperator() {
        return any(List.of(SERVICE, OPERATOR));
    }

    boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    boolean strikes(Trouble trouble, double chance) {
        boolean strikes = enabled.contains(trouble) && random.nextDouble() < chance;
        if (strikes) {
            struck.merge(trouble, 1, Integer::sum);
        }
        return strikes;
    }

    /** Short lengths are the more likely. */
    long upTo(long most) {
        return 1 + (long) (most * Math.pow(random.nextDouble(), 2));
    }

    <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    void renamed(Path to) {
        if (to.getParent().endsWith("head")
                || (to.getNameCount() == 4 && to.getName(1).endsWith("permits"))) {
            onDecisiveChange.run();
            mayPause();
        }
    }

    /** For the running task, between two steps that belong together. By chance it would seldom stand still just there. */
    void mayPause() {
        if (strikes(Trouble.PAUSE, focused ? 0.1 : 0.01)) {
            scheduler.current().pause(upTo(8 * Scheduler.SECOND));
        }
    }

    SpoolPlace place(String host, User user, Ticker ticker) {
        return new SpoolPlace(
                ROOT,
                host,
                new Mount(
                        this,
                        user,
                        caches.computeIfAbsent(host, _ -> new Mount.Cache()),
                        host.equals(sites.hosts.getFirst())),
                ticker,
                random.split());
    }

    /** For a running task. Tries until the spool can be opened. */
    Spool open(String host, User user, Ticker ticker) {
        while (true) {
            try {
                Optional<Spool> spool = Spool.open(place(host, user, ticker));
                if (spool.isPresent()) {
                    return spool.get();
                }
            } catch (SpoolException notYet) {
                referee.tolerate(notYet);
            }
            scheduler.sleep(100 * Scheduler.MILLISECOND);
        }
    }
}
