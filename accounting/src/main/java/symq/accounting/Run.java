package symq.accounting;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.outcome.GpuUse;
import symq.model.outcome.Usage;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;

/**
 * A job's wait and the run that followed it. A rerun is another, and so is each task of an array once it starts.
 *
 * @param number counts the job's runs from 1; 0 for an array as a whole or a recurring job's template, which never run
 * @param queue the one that it ran in, or else the first that it waited in
 * @param eligible when its wait began: its submission, its start time, its last release or its requeueing
 * @param started null while it waits, and if it never ran
 * @param slices where it ran; empty if it has not
 * @param end null while it waits or runs
 * @param gpuUse so far, while it runs
 */
public record Run(
        JobId job,
        int number,
        String name,
        String user,
        String group,
        String project,
        String queue,
        @Nullable String account,
        Request request,
        Instant submitted,
        Instant eligible,
        @Nullable Instant started,
        List<Slice> slices,
        @Nullable End end,
        Preemptions preemptions,
        GpuUse gpuUse) {

    /** @param amounts what it asked for, or once it has started, what it is charged for */
    public record Request(Amounts amounts, @Nullable Duration walltime) {}

    /**
     * @param requeued whether the job went back to the queue
     * @param usage null if the script's host never reported
     * @param deletedBy who asked for the job's deletion, if anyone did
     */
    public record End(
            Instant at,
            boolean requeued,
            @Nullable Integer exitStatus,
            @Nullable Usage usage,
            int session,
            @Nullable String deletedBy,
            String remark) {}

    /** How long it ran, without the time for which it was suspended to make way; null unless it ran and is over. */
    public @Nullable Duration length() {
        return started == null || end == null
                ? null
                : Duration.between(started, end.at()).minusMillis(preemptions.suspendedMillis());
    }

    public @Nullable Instant ended() {
        return end == null ? null : end.at();
    }

    public RunGpus gpus() {
        return RunGpus.of(request.amounts(), slices, gpuUse);
    }

    String in(Dimension dimension) {
        return switch (dimension) {
            case USER -> user;
            case GROUP -> group;
            case PROJECT -> project;
            case QUEUE -> queue;
        };
    }
}
