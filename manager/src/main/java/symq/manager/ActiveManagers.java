package symq.manager;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** The active managers, by their hosts' names, as one manager sees them. */
public record ActiveManagers(List<String> active) {
    /** The manager that looks after a host: its own if that is active, else one chosen by rendezvous hashing. */
    public Optional<String> stewardOf(String host) {
        return active.contains(host)
                ? Optional.of(host)
                : active.stream().max(Comparator.comparingLong(manager -> score(manager, host)));
    }

    boolean stewards(String manager, String host) {
        return stewardOf(host).orElseThrow().equals(manager);
    }

    /** The same on every JVM, and well mixed, so that a manager's leaving moves only its own hosts. */
    private static long score(String manager, String host) {
        return new SplittableRandom(((long) manager.hashCode() << 32) + host.hashCode()).nextLong();
    }
}
