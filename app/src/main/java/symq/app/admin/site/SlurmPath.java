package symq.app.admin.site;

import picocli.CommandLine.Command;
import symq.app.admin.subcommand.Subcommand;
import symq.app.resident.Build;

@Command(
        name = "slurm-path",
        description = "Print the directory that holds sbatch, squeue and Slurm's other commands.",
        footer = {"  export PATH=$(symq slurm-path):$PATH"})
public final class SlurmPath extends Subcommand {
    @Override
    public int run(Desk desk) {
        desk.session().print(Build.home().toAbsolutePath().resolve("slurm-bin") + "\n");
        return 0;
    }
}
