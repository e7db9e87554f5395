package symq.cli.submit;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Setting;
import symq.cli.option.JobOptions;
import symq.cli.option.PathPattern;
import symq.cli.request.Workload;
import symq.cli.script.QsubOptions;
import symq.cli.slurm.SlurmOptions;
import symq.model.JobId;
import symq.model.payload.Payload;

/**
 * A job that {@code salloc} or {@code srun} makes for itself. Its program, {@code native/relay/hold.c}, only keeps it open.
 *
 * @param key the secret part of the name of that program's stream
 */
public record HeldJob(JobId id, String key) {
    /** What comes before the reason why the job was refused. */
    public static String refusal(Caller caller) {
        return caller.command().equals("salloc") ? "Job submit/allocate failed: " : "Unable to allocate resources: ";
    }

    /**
     * @param settings Slurm's options that describe a job
     * @param attended whether it ends when its command is no longer heard from
     */
    public static HeldJob submit(
            Caller caller, Cluster cluster, List<Setting> settings, String name, boolean attended) {
        String key = HexFormat.of().toHexDigits(new SecureRandom().nextLong());
        var submitter = new Submitter(caller, cluster, SlurmOptions::advice);
        Submitter.Asked asked = read(submitter, settings, name, attended);
        // Not a word, which ps would show to other users.
        asked.options().dialectVariables.put("SYMQ_HOLD_KEY", key);
        var job = submitter.check(asked);
        return new HeldJob(submitter.submit(asked, job, job.payload()), key);
    }

    /** Submits nothing, and says when it might start. */
    public static int tryOut(Caller caller, Cluster cluster, List<Setting> settings, String name) {
        var submitter = new Submitter(caller, cluster, SlurmOptions::advice);
        Submitter.Asked asked = read(submitter, settings, name, true);
        return TrialSubmission.report(submitter, asked, submitter.check(asked), cluster);
    }

    private static Submitter.Asked read(Submitter submitter, List<Setting> settings, String name, boolean attended) {
        return submitter.read(() -> {
            JobOptions options = QsubOptions.readForSbatch(List.of(), settings, submitter.context());
            options.interactive.set(Setting.typed(submitter.context().caller().command(), ""), true);
            Interactive.adapt(options, _ -> {});
            // The caller's directory need not exist on the job's host.
            options.startDirectory.force(PathPattern.literal("/"));
            var program = new Payload.Command(List.of("symq", "--hold", attended ? "attended" : "unattended"));
            return new Submitter.Asked(options, new Workload.Plain(program, name, List.of()));
        });
    }
}
