package symq.planner.placement.free;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.site.Hardware;

/**
 * The fields of one host that are open to a request, and what they have free between them.
 *
 * @param hasGpus whether the host has any, open to the request or not
 * @param onInstances the request's chunks that are to get MIG instances; the others get whole cards
 */
public record HostOffer(
        String host, boolean hasGpus, Set<Chunk> onInstances, List<FieldRoom> fields, long processors, Amounts pooled) {

    public static HostOffer of(String host, boolean hasGpus, Set<Chunk> onInstances, List<FieldRoom> fields) {
        long processors = 0;
        Amounts pooled = Amounts.NONE;
        for (FieldRoom room : fields) {
            processors += room.freeProcessors();
            pooled = pooled.plus(room.freePooled());
        }
        return new HostOffer(host, hasGpus, onInstances, fields, processors, pooled);
    }

    public HostOffer only(Predicate<FieldRoom> kept) {
        return of(host, hasGpus, onInstances, fields.stream().filter(kept).toList());
    }

    public boolean suits(Chunk chunk, Hardware.Gpu gpu) {
        return gpu.migInstance() == onInstances.contains(chunk) && GpuModels.suits(chunk.gpuNeeds(), gpu);
    }

    /** Those that suit the chunk, and have room for it. */
    public List<GpuRoom> openGpus(Chunk chunk) {
        return fields.stream()
                .filter(room -> chunk.mayUse(room.field()))
                .flatMap(room -> room.gpus().stream())
                .filter(room -> room.hasRoomFor(chunk.gpuNeeds()) && suits(chunk, room.gpu()))
                .toList();
    }

    /** How many jobs its least used GPU has. */
    public int gpuLoad() {
        int least = Integer.MAX_VALUE;
        for (FieldRoom room : fields) {
            least = Math.min(least, room.gpuLoad());
        }
        return least;
    }
}
