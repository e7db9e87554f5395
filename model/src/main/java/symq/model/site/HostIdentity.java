package symq.model.site;

import java.util.Collections;
import java.util.List;

/**
 * Where a handler lives, so that a successor under its name can tell whether its jobs may still run.
 *
 * @param machineId a digest of the machine's id; empty if it has none
 * @param cards digests of its network cards' permanent addresses
 * @param processSpace the kernel's name for the processes that it can see, which differs between containers
 * @param directory where it keeps its attempts
 */
public record HostIdentity(String machineId, List<String> cards, String boot, String processSpace, String directory) {
    /** Whether this is the same machine after a restart, which has ended all that ran there. */
    public boolean isRebootOf(HostIdentity earlier) {
        return !boot.equals(earlier.boot) && isSameMachine(earlier);
    }

    /** Cards count first: machines cloned from one disk share an id, and those with no disk get a new one at each boot. */
    private boolean isSameMachine(HostIdentity other) {
        return (cards.isEmpty() || other.cards.isEmpty())
                ? (!machineId.isEmpty() && machineId.equals(other.machineId))
                : !Collections.disjoint(cards, other.cards);
    }
}
