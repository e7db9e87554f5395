package symq.accounting;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** The columns of {@code runs} that hold JSON. Users query them, so their form does not follow the model's records. */
final class JsonColumns {
    private static final JsonMapper MAPPER = new JsonMapper();
    private static final TypeReference<Map<String, Long>> AMOUNTS = new TypeReference<>() {};

    /** Only a share has the two sizes. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Gpu(
            int device,
            int slot,
            @Nullable Long shareBytes,
            @Nullable Long cardBytes) {
        static Gpu of(Slice.GpuSlot gpu) {
            return gpu.isShare()
                    ? new Gpu(gpu.device(), gpu.slot(), gpu.shareBytes(), gpu.cardBytes())
                    : new Gpu(gpu.device(), gpu.slot(), null, null);
        }

        Slice.GpuSlot toSlot() {
            return new Slice.GpuSlot(
                    device, slot, requireNonNullElse(shareBytes, 0L), requireNonNullElse(cardBytes, 0L));
        }
    }

    record Piece(
            int chunk,
            String host,
            String field,
            List<Integer> processors,
            long memoryBytes,
            List<Gpu> gpus,
            boolean whole,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
            Map<String, Long> resources) {}

    private JsonColumns() {}

    static String ofPlacement(List<Slice> slices) {
        return MAPPER.writeValueAsString(slices.stream()
                .map(slice -> new Piece(
                        slice.chunk(),
                        slice.host(),
                        slice.field(),
                        slice.processors(),
                        slice.memoryBytes(),
                        slice.gpus().stream().map(Gpu::of).toList(),
                        slice.whole(),
                        slice.pooled().declared()))
                .toList());
    }

    static List<Slice> placement(String json) {
        return Stream.of(MAPPER.readValue(json, Piece[].class))
                .map(piece -> new Slice(
                        piece.chunk(),
                        piece.host(),
                        piece.field(),
                        piece.processors(),
                        new Amounts(0, piece.memoryBytes(), 0, requireNonNullElse(piece.resources(), Map.of())),
                        piece.gpus().stream().map(Gpu::toSlot).toList(),
                        piece.whole()))
                .toList();
    }

    static String ofAmounts(Map<String, Long> byName) {
        return MAPPER.writeValueAsString(byName);
    }

    static Map<String, Long> amounts(String json) {
        return MAPPER.readValue(json, AMOUNTS);
    }

    static String of(List<?> items) {
        return MAPPER.writeValueAsString(items);
    }

    static <T> List<T> list(@Nullable String json, Class<T[]> type) {
        return json == null ? List.of() : List.of(MAPPER.readValue(json, type));
    }
}
