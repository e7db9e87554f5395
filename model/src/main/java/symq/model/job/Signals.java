package symq.model.job;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A signal for a job, or for one process of its run file, as the one number that the ledger and the shepherd take. */
public final class Signals {
    /** The signal's own number lies below this bit. */
    private static final int RANK_SHIFT = 8;

    private Signals() {}

    /** @param rank null for the whole job, which leaves the signal as it is */
    public static int addressed(int signal, @Nullable Integer rank) {
        return rank == null ? signal : ((rank + 1) << RANK_SHIFT) | signal;
    }

    public static int number(int addressed) {
        return addressed & ((1 << RANK_SHIFT) - 1);
    }

    public static Optional<Integer> rank(int addressed) {
        return Optional.of((addressed >> RANK_SHIFT) - 1).filter(rank -> rank >= 0);
    }
}
