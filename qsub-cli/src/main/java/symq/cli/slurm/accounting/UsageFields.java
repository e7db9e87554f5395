package symq.cli.slurm.accounting;

import java.time.Duration;
import java.util.Optional;
import symq.accounting.RunGpus;
import symq.cli.slurm.view.Durations;
import symq.cli.slurm.view.JobSize;
import symq.model.job.Job;
import symq.model.outcome.GpuUse;
import symq.model.outcome.Step;
import symq.model.outcome.Usage;

/** What a step used, in the fields that {@code sacct} and {@code sstat} share. What symq does not measure is blank. */
record UsageFields(Step step, Job job, Units units) {

    /** Blank, too, for a field that is about something else. */
    String value(String field) {
        Usage all = step.usage();
        return switch (field) {
            case "AveCPU" -> Durations.full(all.cpuTime().dividedBy(tasks()));
            case "AveRSS" -> units.measured(all.peakMemoryBytes() / tasks());
            case "AveVMSize" -> units.measured(all.peakVirtualBytes() / tasks());
            case "TRESUsageInAve" ->
                tres(
                        all.cpuTime().dividedBy(tasks()),
                        all.peakMemoryBytes() / tasks(),
                        all.peakVirtualBytes() / tasks());
            case "TRESUsageInTot" -> tres(all.cpuTime(), all.peakMemoryBytes(), all.peakVirtualBytes());
            default -> largest().map(peak -> ofLargest(field, peak)).orElse("");
        };
    }

    private String ofLargest(String field, Step.Peak peak) {
        return switch (field) {
            case "MaxRSS" -> units.measured(peak.memoryBytes());
            case "MaxVMSize" -> units.measured(peak.virtualBytes());
            case "MaxRSSNode", "MaxVMSizeNode" -> peak.host();
            case "MaxRSSTask", "MaxVMSizeTask" -> Integer.toString(peak.task());
            case "TRESUsageInMax" ->
                tasks() == 1
                        ? tres(step.usage().cpuTime(), peak.memoryBytes(), peak.virtualBytes())
                        : "mem=" + units.measured(peak.memoryBytes()) + ",vmem=" + units.measured(peak.virtualBytes());
            case "TRESUsageInMaxNode" -> "mem=" + peak.host() + ",vmem=" + peak.host();
            case "TRESUsageInMaxTask" -> "mem=" + peak.task() + ",vmem=" + peak.task();
            default -> tasks() == 1 ? ofSmallest(field, peak) : "";
        };
    }

    /** Known only where it is the largest too. */
    private String ofSmallest(String field, Step.Peak only) {
        return switch (field) {
            case "MinCPU" -> Durations.full(step.usage().cpuTime());
            case "MinCPUNode" -> only.host();
            case "MinCPUTask" -> Integer.toString(only.task());
            case "TRESUsageInMin", "TRESUsageInMinNode", "TRESUsageInMinTask" ->
                ofLargest(field.replace("Min", "Max"), only);
            default -> "";
        };
    }

    private Optional<Step.Peak> largest() {
        return Optional.ofNullable(step.largest());
    }

    private int tasks() {
        return Math.max(1, step.tasks());
    }

    private String tres(Duration cpu, long memoryBytes, long virtualBytes) {
        return "cpu=" + Durations.full(cpu) + gpus() + ",mem=" + units.measured(memoryBytes) + ",vmem="
                + units.measured(virtualBytes);
    }

    /** Only the script's step has any, and it is one task. As in Slurm, the utilisation is added up over the cards. */
    private String gpus() {
        GpuUse use = step.usage().gpus();
        long watched = use.watched().toMillis();
        long cards = RunGpus.cardsIn(JobSize.slices(job));
        return (use.equals(GpuUse.NONE) ? "" : ",gres/gpumem=" + units.measured(use.peakBytes()))
                + (watched == 0
                        ? ""
                        : ",gres/gpuutil="
                                + Math.round(100.0 * cards * use.busy().toMillis() / watched));
    }
}
