package symq.cli.dispatch;

import java.util.Optional;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.slurm.accounting.Sacct;
import symq.cli.slurm.accounting.Sacctmgr;
import symq.cli.slurm.accounting.Sshare;
import symq.cli.slurm.accounting.Sstat;
import symq.cli.slurm.cancel.Scancel;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.slurm.control.Scontrol;
import symq.cli.slurm.info.Sinfo;
import symq.cli.slurm.queue.Squeue;
import symq.cli.submit.Sbatch;

/** Those of Slurm's commands that need no more than a {@link Cluster}. */
public final class SlurmCommands {
    private SlurmCommands() {}

    /** One for each command, for the manual pages and completion. */
    public static Stream<SlurmSyntax> syntaxes() {
        var all = Stream.<SlurmSyntax>builder();
        all.add(Sacct.SYNTAX);
        all.add(Sacctmgr.SYNTAX);
        all.add(Sshare.SYNTAX);
        all.add(Sstat.SYNTAX);

        all.add(Sbatch.SYNTAX);

        all.add(Squeue.SYNTAX);
        all.add(Sinfo.SYNTAX);

        all.add(Scontrol.SYNTAX);

        all.add(Scancel.SYNTAX);

        return all.build();
    }

    /** The exit status; empty if the caller was invoked as none of them. */
    static Optional<Integer> run(Caller caller, Cluster cluster) {
        return Optional.ofNullable(
                switch (caller.command()) {
                    case "sacct" -> Sacct.run(caller, cluster);
                    case "sacctmgr" -> Sacctmgr.run(caller, cluster);
                    case "sshare" -> Sshare.run(caller, cluster);
                    case "sstat" -> Sstat.run(caller, cluster);

                    case "sbatch" -> Sbatch.run(caller, cluster);

                    case "squeue" -> Squeue.run(caller, cluster);
                    case "sinfo" -> Sinfo.run(caller, cluster);

                    case "scontrol" -> Scontrol.run(caller, cluster);

                    case "scancel" -> Scancel.run(caller, cluster);

                    default -> null;
                });
    }
}
