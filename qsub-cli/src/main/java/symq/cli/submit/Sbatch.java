package symq.cli.submit;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.request.Submission;
import symq.cli.slurm.SlurmErrors;
import symq.cli.slurm.SlurmJobSyntax;
import symq.cli.slurm.SlurmOptions;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.waiting.Waiter;
import symq.model.JobId;
import symq.model.job.Job;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;

/** Submits a script as Slurm does, and waits for it if asked to. */
public final class Sbatch {
    public static final SlurmSyntax SYNTAX = SlurmJobSyntax.SBATCH;

    private Sbatch() {}

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(
                caller,
                arguments -> caller.resumed()
                        .map(token -> await(Waiter.resume(caller, cluster, token)))
                        .orElseGet(() -> submit(caller, cluster, arguments)));
    }

    private static int submit(Caller caller, Cluster cluster, Arguments arguments) {
        var submitter = new Submitter(caller, cluster, SlurmOptions::advice);
        return SlurmErrors.wording("Batch job submission failed: ", () -> {
            var script = new SbatchInput(arguments, submitter.context());
            Submitter.Asked asked = submitter.read(script::read);
            Submission job = submitter.check(asked);
            if (script.has("--test-only")) {
                return TrialSubmission.report(submitter, asked, job, cluster);
            }
            JobId id = submitter.submit(asked, job, job.payload());
            String site = submitter.siteName();
            if (!script.has("--quiet")) {
                Optional<String> named = Optional.of(site).filter(_ -> script.has("--clusters"));
                caller.print(
                        script.has("--parsable")
                                ? id.number() + named.map(name -> ";" + name).orElse("") + "\n"
                                : "Submitted batch job " + id.number()
                                        + named.map(name -> " on cluster " + name)
                                                .orElse("") + "\n");
            }
            return script.has("--wait") ? await(new Waiter(caller, cluster, id, site, List.of())) : 0;
        });
    }

    /** An array gives its tasks' highest status. */
    private static int await(Waiter waiter) {
        Job job = waiter.awaitFinished();
        if (!job.hasTasks() || status(job.outcome()) == 0) {
            return status(job.outcome());
        }
        return IntStream.concat(
                        IntStream.of(Failure.GENERAL),
                        waiter.cluster().finishedTasks(job.id()).stream().mapToInt(task -> status(task.outcome())))
                .max()
                .orElseThrow();
    }

    private static int status(@Nullable Outcome outcome) {
        return outcome != null && outcome.ending() instanceof Ending.Exited(int code) ? code : Failure.GENERAL;
    }
}
