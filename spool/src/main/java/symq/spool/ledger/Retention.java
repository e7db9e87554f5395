package symq.spool.ledger;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import symq.model.job.FailedJobs;
import symq.model.job.Job;
import symq.model.state.State;
import symq.spool.store.Context;

/**
 * Removes the oldest segments. The state at their end becomes the history's base, from which a replay then begins.
 * Managers that do this at the same time write the same files.
 */
public final class Retention {
    /** So that a first run over years of history does not hold up packing. */
    private static final int SEGMENTS_AT_ONCE = 100;

    private final Context context;
    private final History history;
    private final Checkpoints checkpoints;
    private final Duration failedKeptFor;

    public Retention(Context context, Duration failedKeptFor) {
        this.context = context;
        this.failedKeptFor = failedKeptFor;
        history = new History(context);
        checkpoints = new Checkpoints(context);
    }

    public void forgetBefore(Instant limit) {
        List<Long> saved = checkpoints.numbers();
        long first = history.firstSegment();
        // The newest checkpoint stays beyond the base, so that no single file is the only way to the present.
        long bound = saved.isEmpty() ? 0 : Math.min(context.segmentOf(saved.getFirst()), first + SEGMENTS_AT_ONCE);
        var chain = new Chain(context);
        var replica = new Replica(context, chain, history, checkpoints, null);
        for (long segment = first; segment < bound; segment++) {
            List<Chain.Stored> entries = history.entries(segment);
            if (entries.stream().anyMatch(stored -> stored.entry().time().isAfter(limit))) {
                break;
            }
            if (segment == first) {
                history.base().ifPresent(replica::resumeAt);
            }
            entries.forEach(replica::append);
        }
        if (replica.link().equals(Link.ORIGIN)) {
            return;
        }
        chain.inThisEpoch(() -> rebase(replica.link(), replica.state(), saved));
    }

    private void rebase(Link link, State base, List<Long> saved) {
        history.saveBase(new Checkpoints.Checkpoint(link, base.snapshot()));
        saved.stream()
                .filter(number -> number <= base.position().number())
                .forEach(number -> context.store().discard(checkpoints.file(number)));
        // Newest first, since an array ends after its tasks.
        var failed = new HashSet<Long>();
        for (long segment : history.segments().reversed()) {
            if (segment < context.segmentOf(base.position().number() + 1)) {
                thin(segment, base, failed);
            }
        }
    }

    /**
     * An array's finished tasks stay as long as it does, or they would seem to have been deleted unstarted.
     *
     * @param failed the numbers of the jobs that stay because they can be submitted again, to which this segment's are added
     */
    private void thin(long segment, State base, Set<Long> failed) {
        List<Job> all = history.jobs(segment);
        Instant now = context.ticker().now();
        all.stream()
                .filter(job -> FailedJobs.isKept(job, failedKeptFor, now))
                .forEach(job -> failed.add(job.id().number()));
        List<Job> kept = all.stream()
                .filter(job -> failed.contains(job.id().number())
                        || (job.id().isTask() && base.job(job.id().array()).isPresent()))
                .toList();
        context.store().discard(history.file(segment, "entries.gz"));
        if (kept.isEmpty()) {
            context.store().discard(history.file(segment, "index"));
            context.store().discard(history.file(segment, "jobs.gz"));
        } else if (kept.size() < all.size()) {
            history.saveRemnant(segment, kept);
        }
    }
}
