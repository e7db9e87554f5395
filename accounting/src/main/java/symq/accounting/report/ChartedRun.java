package symq.accounting.report;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import symq.accounting.Preemptions;
import symq.accounting.Run;
import symq.accounting.RunGpus;
import symq.model.outcome.GpuUse;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;

/**
 * One attempt of a job, as the page needs it. Times are epoch milliseconds.
 *
 * @param ready when its wait began
 * @param start for one that has not started, when its wait ended or the present
 * @param end for one that is still running, the present
 * @param preemptions a run that ended to make way is drawn pale, and a suspension is a gap in it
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
        List<Block> blocks,
        Preemptions preemptions,
        RunGpus gpus) {

    /** One whose GPUs, if it had any, were whole and not watched. */
    public ChartedRun(
            String job,
            String name,
            Payer payer,
            long ready,
            long start,
            long end,
            Amounts amounts,
            End how,
            List<Block> blocks,
            Preemptions preemptions) {
        this(
                job,
                name,
                payer,
                ready,
                start,
                end,
                amounts,
                how,
                blocks,
                preemptions,
                RunGpus.of(amounts, List.of(), GpuUse.NONE));
    }

    /** The group is empty if there is none. */
    public record Payer(String user, String group, String queue) {}

    public enum End {
        UNSTARTED,
        SIMULATED,
        RUNNING,
        SUCCEEDED,
        FAILED,
        REQUEUED,
        PREEMPTED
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
                run.started() == null
                        ? End.UNSTARTED
                        : run.preemptions().requeue() != null ? End.PREEMPTED : how(run.end()),
                Block.of(run.slices()),
                run.preemptions(),
                run.gpus());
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

    /** The times in which it had its processors, in order; at least one, which may be empty. */
    List<Span> stretches() {
        if (preemptions.suspensions().isEmpty()) {
            return List.of(new Span(start, Math.max(start, end)));
        }
        var stretches = new ArrayList<Span>();
        long from = start;
        for (Preemptions.Suspension gap : preemptions.suspensions()) {
            if (gap.from() > from || stretches.isEmpty()) {
                stretches.add(new Span(from, Math.max(from, gap.from())));
            }
            from = Math.max(from, Objects.requireNonNullElse(gap.to(), end));
        }
        if (end > from) {
            stretches.add(new Span(from, end));
        }
        return stretches;
    }

    long ran() {
        return stretches().stream().mapToLong(Span::length).sum();
    }

    long ranWithin(Span period) {
        long ran = 0;
        for (Span stretch : stretches()) {
            ran += period.overlap(stretch.from(), stretch.to());
        }
        return ran;
    }

    long waited() {
        return Math.max(0, start - ready);
    }
}
