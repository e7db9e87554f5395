package symq.accounting.report;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import symq.accounting.Run;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;

/**
 * One attempt of a job, as the page needs it. Times are epoch milliseconds.
 *
 * @param ready when its wait began
 * @param start for one that has not started, when its wait ended or the present
 * @param end for one that is still running, the present
 */
public record ChartedRun(
        String job,
        String name,
        Payer payer,
        long ready,
        long start,
        long end,
        Amounts amounts,
        End how,
        List<Block> blocks) {

    /** The group is empty if there is none. */
    public record Payer(String user, String group, String queue) {}

    public enum End {
        UNSTARTED,
        SIMULATED,
        RUNNING,
        SUCCEEDED,
        FAILED,
        REQUEUED
    }

    /** Neighbouring processors, numbered within their host. */
    public record Block(String host, int first, int count) {
        public static List<Block> of(List<Slice> slices) {
            var byHost = new LinkedHashMap<String, BitSet>();
            for (Slice slice : slices) {
                slice.processors().forEach(byHost.computeIfAbsent(slice.host(), _ -> new BitSet())::set);
            }
            var blocks = new ArrayList<Block>();
            byHost.forEach((host, held) -> {
                for (int first = held.nextSetBit(0); first >= 0; ) {
                    int after = held.nextClearBit(first);
                    blocks.add(new Block(host, first, after - first));
                    first = held.nextSetBit(after);
                }
            });
            return List.copyOf(blocks);
        }
    }

    public static ChartedRun of(Run run, Instant now) {
        Instant end = Objects.requireNonNullElse(run.ended(), now);
        return new ChartedRun(
                run.job().toString(),
                run.name(),
                new Payer(run.user(), run.group(), run.queue()),
                run.eligible().toEpochMilli(),
                Objects.requireNonNullElse(run.started(), end).toEpochMilli(),
                end.toEpochMilli(),
                run.request().amounts(),
                run.started() == null ? End.UNSTARTED : how(run.end()),
                Block.of(run.slices()));
    }

    private static End how(Run.@Nullable End end) {
        if (end == null) {
            return End.RUNNING;
        }
        return end.requeued() ? End.REQUEUED : Objects.equals(end.exitStatus(), 0) ? End.SUCCEEDED : End.FAILED;
    }

    long processors() {
        return amounts.processors();
    }

    long waited() {
        return Math.max(0, start - ready);
    }
}
