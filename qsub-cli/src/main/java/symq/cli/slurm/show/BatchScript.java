package symq.cli.slurm.show;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.slurm.command.SlurmIds;
import symq.cli.slurm.command.SlurmSyntax;
import symq.model.job.Job;
import symq.model.payload.Payload;
import symq.model.text.Names;
import symq.model.text.OsText;

/** {@code scontrol write batch_script ID [FILE]}: a copy of a live job's script, for its owner. */
public final class BatchScript {
    private BatchScript() {}

    /** @param words those after {@code write} */
    public static int write(Caller caller, Cluster cluster, List<String> words) {
        if (words.size() < 2
                || words.size() > 3
                || words.getFirst().isEmpty()
                || !"batch_script".startsWith(words.getFirst().toLowerCase(Locale.ROOT))) {
            SlurmSyntax.say(caller, "invalid write argument; expected write batch_script ID [FILE | -]");
            return Failure.GENERAL;
        }
        Optional<Job> job = SlurmIds.parse(words.get(1))
                .flatMap(new SlurmIds(cluster)::find)
                .map(SlurmIds.Found::job);
        if (job.isEmpty()) {
            return refuse(caller, "Invalid job id specified");
        }
        if (job.get().outcome() != null) {
            return refuse(caller, "Invalid job id specified: a script is not shown once its job has ended");
        }
        Optional<Payload> payload = cluster.payload(job.get());
        if (payload.isEmpty()) {
            return refuse(
                    caller,
                    "Access/permission denied: "
                            + (cluster.state().shared()
                                    ? "a shared spool gives a script only to the job that runs it"
                                    : "only its owner can read a job's script"));
        }
        if (!(payload.get().program() instanceof Payload.Script script)) {
            return refuse(caller, "Job script not specified");
        }
        long number = job.get().number();
        String path = words.size() == 3 ? words.getLast() : "slurm-" + number + ".sh";
        if (path.equals("-")) {
            caller.print(script.text());
            return 0;
        }
        try {
            caller.save(path, OsText.encode(script.text()));
        } catch (IOException unwritable) {
            SlurmSyntax.say(caller, "failed to open file `" + Names.brief(path) + "`: " + unwritable.getMessage());
            return Failure.GENERAL;
        }
        caller.print("batch script for job " + number + " written to " + OsText.printable(path) + "\n");
        return 0;
    }

    private static int refuse(Caller caller, String why) {
        SlurmSyntax.say(caller, "job script retrieval failed: " + why);
        return Failure.GENERAL;
    }
}
