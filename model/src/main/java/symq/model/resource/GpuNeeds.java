package symq.model.resource;

import java.util.List;

/**
 * What a chunk asks of each of its GPUs.
 *
 * @param models any of which will do; none for any model
 * @param memoryBytes the least that the card must have; 0 for any
 * @param shareBytes the part of the card's memory that the chunk takes; 0 if it takes the card
 */
public record GpuNeeds(List<String> models, long memoryBytes, long shareBytes) {
    public static final GpuNeeds ANY = new GpuNeeds(List.of(), 0, 0);

    private static final long GIGABYTE = 1L << 30;

    public static GpuNeeds ofModel(String... models) {
        return new GpuNeeds(List.of(models), 0, 0);
    }

    public boolean isAny() {
        return models.isEmpty() && memoryBytes == 0 && shareBytes == 0;
    }

    public boolean isShare() {
        return shareBytes > 0;
    }

    /** The models as users write them, with bars between; empty for any. */
    public String modelText() {
        return String.join("|", models);
    }

    /**
     * Whether a card of this size will do. A driver keeps a little back, so for the least memory its figure is rounded up
     * to the whole gigabytes on the box. Shares must fit what is really there.
     */
    public boolean fitsCardOf(long cardBytes) {
        return shareBytes <= cardBytes && memoryBytes <= Math.ceilDiv(cardBytes, GIGABYTE) * GIGABYTE;
    }
}
