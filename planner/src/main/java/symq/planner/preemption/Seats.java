package symq.planner.preemption;

import java.util.Map;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;

/**
 * A request as so many equal seats. A host's count of them takes no time, and a job that lacks seats cannot fit, so placement
 * need be tried only where it will most likely succeed.
 *
 * @param each no more than any of its chunks needs; all that it needs, if it must be on one host
 */
record Seats(Amounts each, long needed, long mostOnAHost) {
    static Seats of(Resources request) {
        if (request.ranks() != null) {
            // Its processes may share GPUs.
            return new Seats(Amounts.of(1, 0, 0), request.processors(), request.processors());
        }
        if (request.arrangement() == Resources.Arrangement.PACK) {
            return new Seats(request.ofCapacity(), 1, 1);
        }
        Amounts least = request.chunks().stream()
                .map(Chunk::withoutShare)
                .reduce(Amounts::min)
                .orElseThrow();
        long chunks = request.chunkCount();
        return new Seats(least, chunks, request.arrangement() == Resources.Arrangement.SCATTER ? 1 : chunks);
    }

    long in(Amounts free) {
        return Math.clamp(each.timesIn(free), 0, mostOnAHost);
    }

    /** How much of what is lacking these amounts make up, with 1 for the whole of each resource. */
    static double coverage(Amounts freed, Amounts lacking) {
        double covered = part(freed.processors(), lacking.processors())
                + part(freed.memoryBytes(), lacking.memoryBytes())
                + part(freed.gpus(), lacking.gpus());
        if (!lacking.declared().isEmpty()) {
            for (Map.Entry<String, Long> each : lacking.declared().entrySet()) {
                covered += part(freed.get(each.getKey()), each.getValue());
            }
        }
        return covered;
    }

    static double part(long freed, long lacking) {
        return lacking <= 0 ? 0 : Math.min(1, (double) freed / lacking);
    }
}
