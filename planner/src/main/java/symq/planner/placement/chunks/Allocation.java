package symq.planner.placement.chunks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Field;
import symq.planner.placement.free.FieldRoom;

/** A way to fit a request: the shares of each of its chunks, in chunk order. */
record Allocation(List<List<FieldShare>> chunks) {

    Set<FieldRoom> fields() {
        return chunks.stream().flatMap(List::stream).map(FieldShare::room).collect(Collectors.toSet());
    }

    List<Slice> slices(Resources.Sharing sharing, Function<String, List<FieldRoom>> fieldsOn) {
        var numbering = new Numbering();
        Set<FieldRoom> covered = new HashSet<>(fields());
        List<Slice> slices = new ArrayList<>();
        for (int chunk = 0; chunk < chunks.size(); chunk++) {
            List<FieldShare> shares = new ArrayList<>(chunks.get(chunk));
            if (sharing == Resources.Sharing.EXCLHOST) {
                for (FieldRoom other :
                        fieldsOn.apply(shares.getFirst().room().field().host())) {
                    if (covered.add(other)) {
                        shares.add(new FieldShare(other, 0, Amounts.NONE, List.of()));
                    }
                }
            }
            for (FieldShare share : shares) {
                slices.add(numbering.slice(chunk, share, share.room().goesWhole(sharing)));
            }
        }
        return List.copyOf(slices);
    }

    /** Hands out the lowest free processors. */
    private static final class Numbering {

        private final Map<FieldRoom, Integer> nextProcessor = new HashMap<>();

        Slice slice(int chunk, FieldShare share, boolean whole) {
            FieldRoom room = share.room();
            Field field = room.field();
            List<Integer> processors = new ArrayList<>();
            int from = nextProcessor.getOrDefault(room, field.firstProcessor());
            while (processors.size() < share.processors()) {
                processors.add(room.nextFreeProcessor(from));
                from = processors.getLast() + 1;
            }
            nextProcessor.put(room, from);
            return new Slice(
                    chunk, field.host(), field.name(), List.copyOf(processors), share.pooled(), share.gpus(), whole);
        }
    }
}
