package symq.cli.slurm;

import java.util.List;
import symq.cli.slurm.command.SlurmSyntax;

/** Declares the options that describe a job. {@link SlurmOptions} reads them. */
public final class SlurmJobSyntax {
    /** The exit status of {@code sbatch}, {@code salloc} and {@code srun} for a bad option. */
    public static final int USAGE_STATUS = 255;

    /** Each is a variable's name less its command's prefix, and the option that it stands for. */
    private static final List<String> VARIABLES = List.of(
            "ACCOUNT account",
            "CLUSTERS clusters",
            "CONSTRAINT constraint",
            "CPUS_PER_GPU cpus-per-gpu",
            "DISTRIBUTION distribution",
            "GPUS gpus",
            "GPUS_PER_NODE gpus-per-node",
            "GPUS_PER_TASK gpus-per-task",
            "GRES gres",
            "MEM_PER_CPU mem-per-cpu",
            "MEM_PER_GPU mem-per-gpu",
            "MEM_PER_NODE mem",
            "OVERCOMMIT overcommit",
            "PARTITION partition",
            "QOS qos",
            "RESERVATION reservation",
            "SIGNAL signal",
            "TIMELIMIT time",
            "WCKEY wckey");

    /** The same on the command line and in directives. */
    public static final SlurmSyntax SBATCH = SlurmSyntax.of(
                    "sbatch",
                    "sbatch [OPTION]... [SCRIPT [ARGUMENT]...]",
                    "Submits a script as a job. With no SCRIPT, reads one from standard input. Options may also stand"
                            + " in #SBATCH lines at its top, and many in SBATCH_* variables; the command line beats"
                            + " those, and they beat the script.")
            .optionsFirst()
            .usageStatus(USAGE_STATUS)
            .onOutage("sbatch: error: Batch job submission failed: ")
            .with(SlurmJobSyntax::batch)
            .with(SlurmJobSyntax::allocation)
            .variable("SLURM_CLUSTERS", "clusters")
            .with(builder -> variables("SBATCH_", builder))
            .variable("SBATCH_JOB_NAME", "job-name")
            .examples(
                    "sbatch job.sh",
                    "sbatch -J fit -c 4 --mem=8G --gres=gpu:1 -t 2:00:00 -o logs/%x-%j.out job.sh",
                    "sbatch -d afterok:$(sbatch --parsable --array=1-100 step.sh) gather.sh",
                    "sbatch --wait --wrap 'make -j4 test'")
            .build();

    private SlurmJobSyntax() {}

    /** Those that {@code sbatch}, {@code salloc} and {@code srun} all have. */
    public static void allocation(SlurmSyntax.Builder builder) {
        builder.flag("check-messages", "end the job at the first MPI message of the wrong length; not in Slurm")
                .extensions("check-messages");
        builder.option("J:job-name", "NAME", "the job's name")
                .option("p:partition", "QUEUE", "the queue, or several for whichever can start the job first")
                .option("t:time", "TIME", "the time limit: M, H:M:S or D-H:M, rounded up to minutes")
                .option(
                        "signal",
                        "[B:]SIG[@SECONDS]",
                        "warn the steps' tasks, or with B: the script, this long before the time limit")
                .option("N:nodes", "N[-MAX]", "so many hosts")
                .option("n:ntasks", "N", "so many tasks")
                .option("ntasks-per-node", "N", "tasks on each host")
                .option("ntasks-per-gpu", "N", "tasks for each GPU")
                .option("c:cpus-per-task", "N", "CPUs for each task")
                .option("cpus-per-gpu", "N", "CPUs for each GPU")
                .option("mincpus", "N", "at least so many CPUs on each host")
                .flag("O:overcommit", "a host's tasks share the CPUs of one")
                .option("mem", "SIZE", "memory on each host: 500M, 4G; 0 for all")
                .option("mem-per-cpu", "SIZE", "memory for each CPU")
                .option("mem-per-gpu", "SIZE", "memory for each GPU")
                .option("G:gpus", "[MODEL:]N", "GPUs in all")
                .option("gpus-per-node", "[MODEL:]N", "GPUs on each host")
                .option("gpus-per-task", "[MODEL:]N", "GPUs for each task")
                .option("tres-per-task", "LIST", "for each task: cpu=2,gres/gpu=1")
                .option(
                        "gres",
                        "LIST",
                        "on each host: gpu:2, gpu:a100:1, shard:8 (gigabytes of one card), gpumem:20G, scratch:100G")
                .option("L:licenses", "LIST", "resources that are counted over the whole site: matlab:1")
                .optional("exclusive", "user", "take whole hosts; =user and =mcs are ignored")
                .option("C:constraint", "FEATURES", "only hosts with these: 'ib&(avx2|avx512)'")
                .option("w:nodelist", "HOSTS", "these hosts: n1,n[4-7]")
                .option("F:nodefile", "FILE", "the hosts that this file lists")
                .option("x:exclude", "HOSTS", "never these hosts")
                .option("m:distribution", "METHOD", "how srun deals tasks to hosts: block or cyclic")
                .option("reservation", "NAME", "run in this reservation")
                .option("D:chdir", "DIRECTORY", "where the job starts")
                .option("b:begin", "TIME", "start no sooner than 16:00, now+2hours or 2030-01-20T12:34")
                .option(
                        "d:dependency",
                        "LIST",
                        "wait for afterok:12:13, afternotok, afterany, after:12+MINUTES, aftercorr or singleton;"
                                + " ',' between them for all, '?' for any")
                .flag("H:hold", "hold the job until scontrol release")
                .optional("nice", "N", "lower its priority among your own jobs; 100 by default")
                .option("priority", "N", "its priority among your own jobs, up to 1023")
                .option("A:account", "NAME", "a label")
                .option("q:qos", "NAME", "a queue or its alias, which the job then goes to; else a label")
                .option("wckey", "NAME", "a label")
                .option("comment", "TEXT", "a label")
                .option("mail-type", "EVENTS", "mail on BEGIN, END, FAIL, ALL; ARRAY_TASKS for each task")
                .option("mail-user", "ADDRESSES", "where mail goes")
                .option("M:clusters", "NAME", "this site's name; in a script, another's is ignored")
                .option("uid", "USER", "the job's owner, who can only be you")
                .flag("Q:quiet", "print no news")
                .flag("v:verbose", "ignored")
                .alias("tasks-per-node", "ntasks-per-node")
                .alias("tasks", "ntasks")
                .alias("workdir", "chdir")
                .alias("cluster", "clusters")
                .unsupported("deadline", "a job is never dropped for being late; use --time and --begin")
                .unsupported("gpus-per-socket", "use --gpus-per-node")
                .unsupported("gid", "a job has its owner's groups; use sg in the script")
                .unsupported("bb", "there are no burst buffers; stage files in the script")
                .unsupported("bbf", "there are no burst buffers; stage files in the script")
                .unsupported("container", "start the container in the script")
                .unsupported("reboot", "hosts are never rebooted")
                .unsupported("x11", "use ssh -X");
        SlurmHints.declare(builder);
    }

    /** The variables that stand for those options, such as {@code SALLOC_PARTITION} for the prefix {@code SALLOC_}. */
    public static void variables(String prefix, SlurmSyntax.Builder builder) {
        VARIABLES.stream().map(pair -> pair.split(" ", 2)).forEach(pair -> builder.variable(prefix + pair[0], pair[1]));
        builder.variable(prefix + "EXCLUSIVE", "exclusive");
    }

    private static void batch(SlurmSyntax.Builder builder) {
        builder.option("wrap", "COMMAND", "run this line of sh, in place of a script")
                .option("a:array", "INDICES", "an array of tasks: 1-100, 0-90:10, 1,5,9-12; 1-100%10 runs ten at once")
                .option("o:output", "FILE", "for standard output, and errors; %j is the id, %x the name, %A_%a a task")
                .option("e:error", "FILE", "for standard error")
                .option("i:input", "FILE", "for standard input")
                .option("open-mode", "append|truncate", "whether output follows what its file holds")
                .option("export", "LIST", "variables for the job: ALL (the default), NONE, NIL, A=1,B or ALL,A=1")
                .optional("get-user-env", "MODE", "start the script from a login shell")
                .flag("requeue", "the job may run again; the default")
                .flag("no-requeue", "the job never runs twice")
                .flag("preemptible", "give way to other jobs by being queued again; not in Slurm")
                .option("continue", "N", "queue the job again at its time limit, at most N times; not in Slurm")
                .option("retries", "N", "queue the job again when it fails, at most N times; not in Slurm")
                .extensions("preemptible", "continue", "retries")
                .option(
                        "kill-on-invalid-dep",
                        "yes|no",
                        "whether it ends once a dependency cannot be met; no by default")
                .flag("W:wait", "wait for the job's end, and exit with its status")
                .flag("parsable", "print only the id")
                .flag("test-only", "submit nothing; say whether the job would be taken, and when it might start")
                .flag("ignore-pbs", "do not read #PBS lines, as is done in a script with no #SBATCH line")
                .alias("out", "output")
                .alias("err", "error")
                .unsupported("export-file", "set the variables before sbatch, or name them in --export")
                .variable("SBATCH_ARRAY_INX", "array")
                .variable("SBATCH_OUTPUT", "output")
                .variable("SBATCH_ERROR", "error")
                .variable("SBATCH_INPUT", "input")
                .variable("SBATCH_OPEN_MODE", "open-mode")
                .variable("SBATCH_EXPORT", "export")
                .variable("SBATCH_GET_USER_ENV", "get-user-env")
                .variable("SBATCH_REQUEUE", "requeue")
                .variable("SBATCH_NO_REQUEUE", "no-requeue")
                .variable("SBATCH_IGNORE_PBS", "ignore-pbs")
                .variable("SBATCH_WAIT", "wait");
    }
}
