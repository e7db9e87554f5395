package symq.cli.slurm.accounting;

import symq.cli.slurm.command.SlurmIds;
import symq.cli.slurm.view.TaskRanges;
import symq.model.job.Job;
import symq.model.job.JobKind;

/** The two ids of a run. */
record RunIds(TaskRanges ranges) {
    /** {@code 12}, {@code 12_3} or {@code 12_[4-9%2]}. */
    String shown(Run run) {
        Job job = run.job();
        return job.kind() instanceof JobKind.Parent array
                ? job.id().number() + "_[" + ranges.text(run.tasks(), array.most()) + "]"
                : SlurmIds.shown(job.id());
    }

    /** Waiting tasks have their array's, and cancelled ones that of the last of them. */
    static long number(Run run) {
        return run.tasks().none() || run.end() == null
                ? run.job().number()
                : run.job().task(run.tasks().runs().getLast().last()).number();
    }
}
