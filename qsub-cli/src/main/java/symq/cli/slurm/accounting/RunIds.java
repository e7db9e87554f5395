package symq.cli.slurm.accounting;

import java.util.StringJoiner;
import symq.cli.Caller;
import symq.cli.command.Digits;
import symq.cli.slurm.command.SlurmIds;
import symq.model.job.Indices;
import symq.model.job.Job;
import symq.model.job.JobKind;

/** @param longest of a folded row's list of tasks */
record RunIds(int longest) {
    private static final int USUAL_LENGTH = 64;
    private static final int MOST_LENGTH = 1 << 20;
    private static final String MORE = "...";

    static RunIds of(Caller caller) {
        int asked = Digits.atLeast(caller.variable("SLURM_BITSTR_LEN").orElse(""), 0)
                .orElse(USUAL_LENGTH);
        return new RunIds(asked == 0 ? MOST_LENGTH : Math.clamp(asked, MORE.length() + 1, MOST_LENGTH));
    }

    /** {@code 12}, {@code 12_3} or {@code 12_[4-9%2]}. */
    String shown(Run run) {
        Job job = run.job();
        if (!(job.kind() instanceof JobKind.Parent array)) {
            return SlurmIds.shown(job.id());
        }
        return job.id().number() + "_[" + folded(run.tasks()) + (array.most() == null ? "" : "%" + array.most()) + "]";
    }

    /** A folded row has that of its last task. */
    static long number(Run run) {
        return run.tasks().none() || run.end() == null
                ? run.job().number()
                : run.job().task(run.tasks().runs().getLast().last()).number();
    }

    private String folded(Indices tasks) {
        if (tasks.runs().size() == 1 && tasks.size() > 5) {
            return tasks.toString();
        }
        var text = new StringJoiner(",");
        for (Indices.Run run : tasks.runs()) {
            if (run.step() == 1) {
                text.add(run.toString());
            }
            for (long at = run.first();
                    run.step() > 1 && at <= run.last() && text.length() < longest;
                    at += run.step()) {
                text.add(Long.toString(at));
            }
        }
        return text.length() < longest
                ? text.toString()
                : text.toString().substring(0, longest - 1 - MORE.length()) + MORE;
    }
}
