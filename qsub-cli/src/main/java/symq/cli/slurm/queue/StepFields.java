package symq.cli.slurm.queue;

import static java.util.Comparator.comparing;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import symq.cli.slurm.listing.Fields;
import symq.cli.slurm.listing.Overflow;
import symq.cli.slurm.listing.StepRow;
import symq.cli.slurm.view.Durations;
import symq.cli.slurm.view.HostRanges;

/** What squeue can show of a step. */
final class StepFields {
    static final Fields<StepRow> ALL = declared();

    private StepFields() {}

    private static Fields<StepRow> declared() {
        var fields = new Fields<StepRow>();
        fields.add(
                "%i StepID",
                "STEPID",
                StepRow::id,
                comparing((StepRow step) -> step.job().id()).thenComparingLong(StepRow::number));
        fields.number("JobID", "JOB_ID", step -> step.job().number());
        fields.number(
                "ArrayJobID",
                "ARRAY_JOB_ID",
                step -> step.job().id().isTask() ? step.job().id().number() : 0);
        fields.text(
                "ArrayTaskID",
                "ARRAY_TASK_ID",
                step -> step.job().id().isTask() ? step.row().indices() : "N/A");
        fields.text("%j StepName Name", "NAME", StepRow::name);
        fields.text("StepState", "STATE", step -> step.row().state().name());
        fields.text("%u UserName", "USER", step -> step.job().owner().name());
        fields.number(
                "%U UserID",
                "UID", step -> Integer.toUnsignedLong(step.job().owner().uid()));
        fields.text("%P Partition", "PARTITION", step -> step.row().partition());
        fields.text(
                "Cluster", "CLUSTER", step -> step.row().details().state.site().name());
        fields.text("%N Nodes", "NODELIST", step -> HostRanges.fold(step.hosts()));
        fields.number("%A NumTasks", "TASKS", StepRow::tasks);
        fields.number("NumCPUs", "NUM_CPUS", step -> step.held().processors());
        fields.text(
                "%b tres-per-node",
                "TRES_PER_JOB",
                step -> step.isBatch() || step.held().gpus() == 0
                        ? ""
                        : "gres:gpu:" + step.held().gpus() / step.hosts().size());
        fields.add(
                "%S StartTime",
                "START_TIME", step -> step.row().details().timeFormat.text(step.start()), comparing(StepRow::start));
        fields.add("%M TimeUsed", "TIME", step -> Durations.brief(used(step)), comparing(StepFields::used));
        fields.unused("%l TimeLimit", "TIME_LIMIT", Durations.UNLIMITED);
        fields.unused("CPUFreq", "CPU_FREQ", "0-0:0");
        fields.unused("ResvPorts ResvPort", "RESERVED_PORTS", Fields.NULL);
        fields.unused("tres-per-step tres-per-job", "TRES_PER_STEP", Fields.NULL);
        for (String name : List.of(
                "Container",
                "Network",
                "cpus-per-tres",
                "mem-per-tres",
                "tres-bind",
                "tres-freq",
                "tres-per-socket",
                "tres-per-task")) {
            fields.unused(name, name.toUpperCase(Locale.ROOT).replace('-', '_'), Fields.NULL);
        }
        fields.overflow("M", Overflow.TIME);
        fields.overflow("N", Overflow.HOSTS);
        return fields;
    }

    private static Duration used(StepRow step) {
        return step.row().details().times.since(step.start());
    }
}
