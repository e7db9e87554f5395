package symq.handler.plan;

import java.time.Duration;
import symq.handler.Terms;
import symq.handler.launch.Launch;
import symq.handler.shepherd.Spec;
import symq.model.job.Dialect;
import symq.model.job.JobSpec;
import symq.model.job.Recipients;
import symq.model.job.Signals;
import symq.model.job.WarningSignal;

/** How an attempt is warned of its end, ended, and told why. Pure. */
record EndPlan(Launch launch) {
    void addTo(Spec spec) {
        JobSpec job = launch.order().spec();
        spec.add("kill_delay", launch.orders().settings().killDelayOf(job).toMillis());
        WarningSignal warning = job.warningSignal();
        if (warning != null) {
            spec.add("warning", Signals.addressed(warning.signal(), recipients(warning)));
        }
        Duration warnAfter = Terms.atStart(launch.order()).warnAfter();
        if (warnAfter != null) {
            spec.add("warn_after", warnAfter.toMillis());
        }
        if (job.notified()) {
            spec.add("end_signal", Signals.USR2);
            spec.add("suspend_signal", Signals.USR1);
        }
        if (job.dialect() == Dialect.SLURM) {
            addSlurmsWords(spec);
        }
        // submitit takes it for a failure if the command that requeues its job dies with that job.
        spec.add("asks_for_rerun", "scontrol");
    }

    /** The first process of a run file, or of an interactive job, is ours, and would keep the signal to itself. */
    private Recipients recipients(WarningSignal warning) {
        boolean hasScript =
                launch.resources().ranks() == null && !launch.order().spec().isInteractive();
        return warning.to() instanceof Recipients.Script && !hasScript ? Recipients.ALL : warning.to();
    }

    /** {@code native/shepherd/notices.c} reads these. Workflow tools search a job's stderr for them. */
    private void addSlurmsWords(Spec spec) {
        String host = launch.installation().host();
        long id = launch.order().spec().ownNumber(launch.order().attempt().job());
        String opening = "slurmstepd-" + host + ": error: ";
        String cancelled = opening + "*** JOB " + id + " ON " + host + " CANCELLED AT %Y-%m-%dT%H:%M:%S";
        spec.add("limit_opening", opening);
        spec.add("notice.deleted", cancelled + " ***\n");
        spec.add("notice.rerun", cancelled + " DUE TO JOB REQUEUE ***\n");
        spec.add("notice.host_lost", cancelled + " DUE TO NODE FAILURE ***\n");
        spec.add("notice.preempted", cancelled + " DUE TO PREEMPTION ***\n");
        spec.add("notice.walltime", cancelled + " DUE TO TIME LIMIT ***\n");
        spec.add("notice.memory", opening + "Job " + id + " exceeded memory limit, being killed\n");
    }
}
