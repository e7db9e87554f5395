package symq.cli.script;

import symq.cli.command.Syntax;
import symq.cli.gridengine.GridEngineOptions;
import symq.cli.pbs.PbsOptions;

/** The options, which are the same on the command line and in directives. */
public final class QsubSyntax {
    public static final Syntax SYNTAX = withSharedOptions(Syntax.of(
                    "qsub",
                    "qsub [OPTION]... [SCRIPT | RUNFILE | APP.xml | - | -- COMMAND [ARGUMENT]...]",
                    "Submits a job and prints its id. With no SCRIPT, reads one from standard input. Options may also"
                            + " stand in #PBS, #$ or #SBATCH lines at the top of the script; the command line wins."))
            .adviceOnUnknown(SlurmHabits::adviceOn)
            .option("-t", "INDICES", "as -J, with TORQUE's names for output files")
            .option(
                    "--again",
                    "ID",
                    "submit a failed or deleted job anew, with the other options on top; of an array, only the tasks that did not succeed")
            .examples(
                    "qsub job.sh",
                    "qsub -N fit -l ncpus=4,mem=8gb,walltime=2:00:00 -j oe -o logs/ job.sh",
                    "qsub --follow -- make -j4 test",
                    "qsub -W depend=afterok:$(qsub -J 1-100 step.sh) gather.sh",
                    "echo 'sleep 60' | qsub",
                    "qsub --again 12 -l mem=16gb")
            .build();

    private QsubSyntax() {}

    /** All but {@code -t}, which is the time under the name of a launch key. */
    public static Syntax.Builder withSharedOptions(Syntax.Builder builder) {
        builder.optionsFirst()
                .option(
                        "-l",
                        "LIST",
                        "resources: ncpus=4,mem=8gb,walltime=1:30:00 or select=2:ncpus=8; the site's own, as matlab=1;"
                                + " feature=ib; hostlist=n1+n2")
                .option("--exclude", "HOSTS", "never run on these hosts: n1,n[4-7]")
                .option("-N", "NAME", "the job's name")
                .option("-q", "QUEUE", "the queue, or several for whichever can start the job first: short,long")
                .option("-o", "PATH", "file or directory for standard output")
                .option("-e", "PATH", "file or directory for standard error")
                .option("-j", "oe|eo|n", "join both streams into the output file, the error file, or not")
                .option("-v", "LIST", "variables for the job: A=1,B")
                .flag("-V", "pass on the whole environment")
                .option("-d", "DIRECTORY", "where the job starts; for a script, your home by default")
                .option("-S", "SHELL", "the shell that starts the script; in a Grid Engine job, it beats the #! line")
                .option("-F", "ARGUMENTS", "arguments for the script")
                .option("-a", "TIME", "start no sooner than [[[[CC]YY]MM]DD]hhmm[.SS]")
                .option("-J", "INDICES", "an array of tasks: 1-100, 0-90:10, 1,5,9-12; 1-100%10 runs ten at once")
                .option("--cron", "EXPR", "run it again and again, at times as in a crontab: '30 2 * * *'")
                .flag("-h", "hold the job until qrls")
                .option("-p", "N", "priority among your own jobs, -1024 to 1023")
                .option("-r", "y|n", "whether the job may run again if its host is lost; y by default")
                .option("--signal", "SIGNAL@SECONDS", "warn the script this long before its walltime is up: USR1@120")
                .flag("--preemptible", "give way to other jobs by being queued again; per-user limits do not count it")
                .flag("--no-preemptible", "undo a --preemptible in the script")
                .option("--continue", "N", "queue the job again when its walltime is up, at most N times")
                .option("--retries", "N", "queue the job, or a task, again when it fails, at most N times")
                .option("-P", "PROJECT", "a project label")
                .option(
                        "-W",
                        "LIST",
                        "depend=afterok:12 starts after that job succeeds; block=true waits and exits with the job's status; umask=022;"
                                + " stagein=in.dat@host:/data/in.dat and stageout= copy files; group_list=lab")
                .flag("--follow", "show the job's output as it comes, and exit with its status")
                .flag("--runfile", "read the file as a run file, whatever its name; *.run is by default")
                .option(
                        "--pragmas",
                        "FILE",
                        "C, C++, CUDA or Fortran source that says which of a run file's processes need a GPU")
                .flag("--mpi", "start a run file's processes as one MPI program")
                .flag(
                        "--check-messages",
                        "end the job at the first MPI message whose length is not what its receiver asked for")
                .option("--launch", "KEY", "run as a launch key of the site file says")
                .flag("-z", "do not print the id")
                .option("-C", "PREFIX", "the prefix of directives, in place of #PBS; empty for none")
                .option("-u", "USER", "the job's owner, who can only be you")
                .option(
                        "-m",
                        "EVENTS",
                        "mail on a (abort), b (begin), e (end), f (failure); j for each task of an array; n for none")
                .option("-k", "STREAMS", "recorded; output always goes straight to its file")
                .option("-c", "POLICY", "ignored")
                .flag("-f", "ignored")
                .flag("-I", "interactive: a shell, or the COMMAND, on this terminal")
                .unsupported("-X", "X11 forwarding")
                .unsupported("-G", "Windows jobs; for GPUs, use -l ngpus=N or sbatch")
                .option("-R", "y|n", "ignored")
                .option("-w", "DIRECTORY", "the value of PBS_O_WORKDIR");
        return GridEngineOptions.withOptions(PbsOptions.withLabels(builder));
    }
}
