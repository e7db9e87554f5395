package symq.cli.option;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Problems;
import symq.model.request.Change;

/** Makes slots and remembers them, so that no list of options has to be kept by hand. */
public final class Slots {
    private final List<Slot<?>> all = new ArrayList<>();
    private final List<Supplier<Optional<Change>>> changes = new ArrayList<>();
    private final @Nullable Consumer<String> passedOver;

    /** Among directives, the last wins. */
    public Slots() {
        this(null);
    }

    private Slots(@Nullable Consumer<String> passedOver) {
        this.passedOver = passedOver;
    }

    /** @param warn is told of each directive that loses */
    public static Slots whereFirstDirectiveWins(Consumer<String> warn) {
        return new Slots(warn);
    }

    public <T> Slot<T> slot() {
        var slot = new Slot<T>(passedOver);
        all.add(slot);
        return slot;
    }

    /** One that sets an attribute of a job and needs nothing else. */
    <T> Slot<T> slot(Function<T, Change> change) {
        Slot<T> slot = slot();
        changes.add(() -> slot.sound().map(change));
        return slot;
    }

    Stream<Change> changes() {
        return changes.stream().flatMap(change -> change.get().stream());
    }

    public void reportTo(Problems problems) {
        all.forEach(slot -> slot.reportTo(problems));
    }
}
