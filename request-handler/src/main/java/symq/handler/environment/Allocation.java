package symq.handler.environment;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.ToIntFunction;
import symq.handler.launch.Launch;
import symq.model.resource.Chunk;

/** An attempt's amounts by host, the script's host first. An exclusive job holds more than it asked for. */
record Allocation(Launch launch) {
    Map<String, Integer> asked(ToIntFunction<Chunk> amount) {
        Map<String, Integer> sums = new LinkedHashMap<>();
        NodeFile.chunks(launch.resources(), launch.order().slices())
                .forEach(line -> sums.merge(line.host(), amount.applyAsInt(line.chunk()), Integer::sum));
        return sums;
    }

    Map<String, Integer> heldProcessors() {
        Map<String, Integer> sums = asked(_ -> 0);
        launch.order()
                .slices()
                .forEach(slice -> sums.merge(slice.host(), slice.processors().size(), Integer::sum));
        return sums;
    }
}
