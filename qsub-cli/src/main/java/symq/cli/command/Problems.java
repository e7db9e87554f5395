package symq.cli.command;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import symq.runfile.SourceException;

/** Gathers all that is wrong with a command's input, so that its user can put it right in one go. */
public final class Problems {
    public static final int MOST_LISTED = 50;

    /** By message, since two steps may stumble on one thing. */
    private final Map<String, Failure> found = new LinkedHashMap<>();

    private boolean overflowed;

    public void add(Failure failure) {
        for (Failure one : failure.each()) {
            if (found.size() < MOST_LISTED) {
                found.putIfAbsent(one.getMessage(), one);
            } else {
                overflowed |= !found.containsKey(one.getMessage());
            }
        }
    }

    /** Runs a step, and notes its failure. */
    public void check(Runnable step) {
        var _ = attempt(() -> {
            step.run();
            return true;
        });
    }

    /** Empty if the step fails, which is noted, or if there are too many problems already to look for more. */
    public <T> Optional<T> attempt(Supplier<T> step) {
        if (overflowed) {
            return Optional.empty();
        }
        try {
            return Optional.of(step.get());
        } catch (Failure failure) {
            add(failure);
        } catch (SourceException fault) {
            add(Failure.at(Failure.GENERAL, fault));
        }
        return Optional.empty();
    }

    public boolean any() {
        return !found.isEmpty();
    }

    /** Those of the command line and then those of each line in turn. There must be {@link #any}. */
    public Failure failure() {
        List<Failure> all = new ArrayList<>(found.values());
        all.sort(Comparator.comparingInt(Failure::line));
        if (overflowed) {
            all.add(new Failure(Failure.USAGE, "there are more problems; only " + MOST_LISTED + " are listed"));
        }
        return Failure.ofAll(all);
    }

    public void throwIfAny() {
        if (any()) {
            throw failure();
        }
    }
}
