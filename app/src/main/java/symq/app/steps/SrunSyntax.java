package symq.app.steps;

import java.util.List;
import java.util.Set;
import symq.cli.slurm.SlurmJobSyntax;
import symq.cli.slurm.command.SlurmSyntax;

/** Declares the options of {@code srun}. */
final class SrunSyntax {
    /** These say nothing of the job that a lone {@code srun} makes. */
    static final Set<String> OF_THE_STEP = Set.of("""
            --jobid --exact --overlap --whole --external-launcher --relative --output --error --input --open-mode --label
            --unbuffered --pty --export --preserve-env --multi-prog --mpi --kill-on-bad-exit --wait --immediate --cpu-bind
            --quit-on-interrupt --disable-status --chdir --distribution --gpu-bind --accel-bind --msg-timeout --threads
            --slurmd-debug --compress --send-libs --interactive""".split("\\s+", -1));

    /** Each is a variable's name less {@code SLURM_}, and the option that it stands for. The later of two wins. */
    private static final List<String> VARIABLES = List.of(
            "NPROCS ntasks",
            "NTASKS ntasks",
            "NNODES nodes",
            "JOB_NUM_NODES nodes",
            "NTASKS_PER_NODE ntasks-per-node",
            "NTASKS_PER_GPU ntasks-per-gpu",
            "CPUS_PER_TASK cpus-per-task",
            "JOB_NAME job-name",
            "DEPENDENCY dependency",
            "EXACT exact",
            "OVERLAP overlap",
            "STDINMODE input",
            "STDOUTMODE output",
            "STDERRMODE error",
            "OPEN_MODE open-mode",
            "LABELIO label",
            "UNBUFFEREDIO unbuffered",
            "EXPORT_ENV export",
            "WORKING_DIR chdir",
            "REMOTE_CWD chdir",
            "MPI_TYPE mpi",
            "KILL_BAD_EXIT kill-on-bad-exit",
            "WAIT wait",
            "IMMEDIATE immediate",
            "CPU_BIND cpu-bind",
            "GPU_BIND gpu-bind",
            "STEP_GRES gres",
            "DISABLE_STATUS disable-status");

    static final SlurmSyntax SYNTAX = SlurmSyntax.of(
                    "srun",
                    "srun [OPTION]... PROGRAM [ARGUMENT]...",
                    "Runs copies of a program as a step of the job that it is called in. Outside any job, it first makes"
                            + " one, and waits for that to start. Many options may also stand in SLURM_* variables.")
            .optionsFirst()
            .usageStatus(SlurmJobSyntax.USAGE_STATUS)
            .onOutage("srun: error: Unable to allocate resources: ")
            .with(SrunSyntax::step)
            .with(SlurmJobSyntax::allocation)
            .with(SrunSyntax::variables)
            .examples(
                    "srun -n 4 -l hostname",
                    "srun -c 4 --gres=gpu:1 -t 1:00:00 --pty bash",
                    "srun --exact -n 1 -c 2 -o part-%s.log work a &",
                    "srun --jobid=12 --overlap nvidia-smi")
            .build();

    private SrunSyntax() {}

    private static void step(SlurmSyntax.Builder builder) {
        builder.option("jobid", "ID", "run in this job of yours")
                .flag("exact", "take only the CPUs that the tasks need; -c, and in a job --exclusive, say so too")
                .flag("whole", "take all of the job's CPUs on the step's hosts; the default")
                .flag("overlap", "share CPUs and GPUs with other steps, and so never wait")
                .option("r:relative", "N", "use the job's hosts from this one on, counted from 0")
                .option("o:output", "FILE", "for output, and errors; %t is the task, %s the step; or none, or one task")
                .option("e:error", "FILE", "for standard error")
                .option("i:input", "FILE", "for standard input; or none, or the one task that reads srun's")
                .option("open-mode", "append|truncate", "whether output follows what its file holds")
                .flag("l:label", "put the task's number before each line")
                .flag("u:unbuffered", "pass output on without waiting for the end of a line")
                .flag("pty", "give the first task a terminal")
                .option("export", "LIST", "variables for the tasks: ALL (the default), NONE, A=1,B or ALL,A=1")
                .flag("E:preserve-env", "leave SLURM_NTASKS and SLURM_NNODES as they are")
                .flag("multi-prog", "PROGRAM is a file, with lines of tasks and the command for them")
                .option("mpi", "TYPE", "pmi2, pmix, none or list; an MPI program needs none of them")
                .optional("K:kill-on-bad-exit", "0|1", "when a task fails, end the others")
                .option("W:wait", "SECONDS", "end the other tasks so long after the first has ended")
                .optional("I:immediate", "SECONDS", "give up if there is no room at once, or in this time")
                .option("cpu-bind", "TYPE", "none lets each task use all of the step's CPUs")
                .flag("quit-on-interrupt", "one Ctrl-C ends the step, not two")
                .flag("X:disable-status", "pass Ctrl-C on to the tasks")
                .flag("test-only", "make no job; say whether it would be taken, and when it might start")
                .flag("external-launcher", "as --overlap and --overcommit; mpirun gives this")
                .flag("interactive", "as --overlap")
                .alias("cpu_bind", "cpu-bind");
        List.of("accel-bind", "msg-timeout", "T:threads", "slurmd-debug")
                .forEach(option -> builder.option(option, "VALUE", "ignored"));
        List.of("compress", "send-libs").forEach(option -> builder.optional(option, "VALUE", "ignored"));
        List.of("prolog", "epilog").forEach(option -> builder.unsupported(option, "run it before or after srun"));
        List.of("task-prolog", "task-epilog")
                .forEach(option -> builder.unsupported(option, "have the tasks run a script that calls it"));
        List.of("bcast", "bcast-exclude")
                .forEach(option -> builder.unsupported(option, "put the program where every host can read it"));
        builder.unsupported("het-group", "a job has one part; use --multi-prog, or several steps")
                .unsupported("Z:no-allocate", "every task runs in a job");
    }

    private static void variables(SlurmSyntax.Builder builder) {
        SlurmJobSyntax.variables("SLURM_", builder);
        VARIABLES.stream()
                .map(pair -> pair.split(" ", 2))
                .forEach(pair -> builder.variable("SLURM_" + pair[0], pair[1]));
        builder.variable("SRUN_CPUS_PER_TASK", "cpus-per-task").variable("SRUN_EXPORT_ENV", "export");
    }
}
