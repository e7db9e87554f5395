package symq.cli.option;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import symq.cli.command.Problems;
import symq.cli.command.Setting;

/** An option whose values add up. */
public final class SlotList<T> {
    private final List<Slot<T>> slots = new ArrayList<>();

    SlotList() {}

    public void read(Setting option, Function<Setting, T> reader) {
        var slot = new Slot<T>(null);
        slot.read(option, reader);
        slots.add(slot);
    }

    /** For a value that replaces those of the directives. Gives where they were written. */
    public List<Setting> dropDirectives() {
        // They come first, and a command line may be long.
        if (slots.isEmpty() || !isDirective(slots.getFirst())) {
            return List.of();
        }
        List<Setting> dropped =
                from().stream().filter(option -> option.source().isDirective()).toList();
        slots.removeIf(SlotList::isDirective);
        return dropped;
    }

    public boolean isGiven() {
        return !slots.isEmpty();
    }

    public List<Setting> from() {
        return slots.stream().flatMap(slot -> slot.from().stream()).toList();
    }

    /** Leaves out those that are wrong. */
    public void forEach(BiConsumer<Setting, T> action) {
        slots.forEach(slot ->
                slot.sound().ifPresent(value -> action.accept(slot.from().orElseThrow(), value)));
    }

    void reportTo(Problems problems) {
        slots.forEach(slot -> slot.reportTo(problems));
    }

    private static boolean isDirective(Slot<?> slot) {
        return slot.from().orElseThrow().source().isDirective();
    }
}
