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

    /** In gigabytes. Larger cards mostly have memory of their own for it. */
    private static final long LARGEST_WITH_INLINE_ECC = 48;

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

    /** @param shareableBytes what its driver leaves of it to programs */
    public boolean fitsCardOf(long cardBytes, long shareableBytes) {
        return shareBytes <= shareableBytes && memoryBytes <= onTheBox(cardBytes);
    }

    /** Drivers report a little less than is sold, and a further sixteenth less where the card keeps that for error correction. */
    private static long onTheBox(long cardBytes) {
        long plain = Math.ceilDiv(cardBytes, GIGABYTE);
        long corrected = Math.ceilDiv(plain, 8) * 8;
        return (corrected <= LARGEST_WITH_INLINE_ECC && (corrected - plain) * 16 <= corrected ? corrected : plain)
                * GIGABYTE;
    }
}
