package symq.spool.ledger;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.model.event.Event;
import symq.model.state.Snapshot;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Layout;
import symq.spool.store.NewerFileException;

/** Saved states, which bound the time to open a spool. They hold nothing that the entries do not. */
public final class Checkpoints {
    private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);
    /** The older one spares a replay from the beginning if the newer is damaged. */
    private static final int KEPT = 2;

    public record Checkpoint(Link link, Snapshot state) {}

    private final Context context;
    private final CheckpointCodec codec;
    private final Set<Long> damaged = ConcurrentHashMap.newKeySet();

    public Checkpoints(Context context) {
        this.context = context;
        codec = new CheckpointCodec(context.envelope());
    }

    /** The latest sound one beyond this entry. */
    Optional<Checkpoint> latestAfter(long entryNumber) {
        for (long number : numbers()) {
            try {
                Optional<Checkpoint> checkpoint = number > entryNumber ? read(number) : Optional.empty();
                if (checkpoint.isPresent()) {
                    return checkpoint;
                }
            } catch (DamagedFileException damage) {
                LOG.warn("{}; replaying the entries instead", damage.getMessage());
                damaged.add(number);
            } catch (NewerFileException newer) {
                LOG.warn("{}; replaying the entries instead", newer.getMessage());
            }
        }
        return Optional.empty();
    }

    /** From the first line of the latest, if that is sound. */
    Optional<Event.Founded> founding() {
        try {
            return numbers().stream()
                    .findFirst()
                    .map(this::file)
                    .flatMap(file -> context.store()
                            .read(file)
                            .map(bytes -> codec.heading(bytes, file).state().founding()));
        } catch (DamagedFileException | NewerFileException unreadable) {
            return Optional.empty();
        }
    }

    public Optional<Checkpoint> read(long number) {
        Path file = file(number);
        return context.store().read(file).map(bytes -> codec.decode(bytes, file));
    }

    /** Saves the state at a packed segment's end, unless a sound checkpoint is there or beyond already. */
    public void save(Segment segment) {
        long number = segment.last().number();
        if (numbers().stream().noneMatch(other -> other >= number && !damaged.contains(other))) {
            byte[] bytes =
                    codec.encode(new Checkpoint(segment.last(), segment.state().snapshot()));
            context.store().publish(file(number), bytes, Layout.PUBLIC_FILE, true);
            damaged.remove(number);
        }
        List<Long> numbers = numbers();
        for (long old : numbers) {
            if (numbers.indexOf(old) >= KEPT || (old < number && damaged.remove(old))) {
                context.store().discard(file(old));
            }
        }
    }

    /** Latest first. */
    public List<Long> numbers() {
        return context.store().names(context.layout().checkpoints()).stream()
                .map(Context::leadingNumber)
                .filter(number -> number > 0)
                .sorted(Comparator.reverseOrder())
                .toList();
    }

    public Path file(long number) {
        return context.layout().checkpoints().resolve(number + ".json.gz");
    }
}
