package symq.app.steps;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import symq.app.locate.OpenSpools;
import symq.app.resident.Build;
import symq.app.session.Session;
import symq.cli.Caller;
import symq.cli.command.Setting;
import symq.cli.command.SignalNames;
import symq.cli.slurm.SlurmJobSyntax;
import symq.cli.slurm.command.SlurmSyntax;

/** Makes a job, and keeps it for as long as a command of the caller's runs on the caller's own host. */
public final class Salloc {
    public static final SlurmSyntax SYNTAX = SlurmSyntax.of(
                    "salloc",
                    "salloc [OPTION]... [COMMAND [ARGUMENT]...]",
                    "Waits for a job's resources, runs a command or your shell here, and gives them back when that ends."
                            + " Under it, srun starts programs in the job. Many options may also stand in SALLOC_* variables.")
            .optionsFirst()
            .usageStatus(SlurmJobSyntax.USAGE_STATUS)
            .onOutage("salloc: error: Job submit/allocate failed: ")
            .flag("no-shell", "run nothing, and leave the job until scancel or its time limit; use srun --jobid")
            .optional("I:immediate", "SECONDS", "give up if there is no room at once, or in this time")
            .optional("K:kill-command", "SIGNAL", "signal the command if the job is ended first")
            .flag("bell", "ring the terminal's bell when the job starts")
            .flag("no-bell", "do not; the default")
            .with(SlurmJobSyntax::allocation)
            .with(builder -> SlurmJobSyntax.variables("SALLOC_", builder))
            .variable("SALLOC_IMMEDIATE", "immediate")
            .variable("SALLOC_KILL_CMD", "kill-command")
            .variable("SALLOC_BELL", "bell")
            .variable("SALLOC_NO_BELL", "no-bell")
            .examples("salloc -n 4 -t 30", "salloc -N 2 --gres=gpu:1 ./drive.sh")
            .build();

    private static final Set<String> OF_THE_COMMAND =
            Set.of("--no-shell", "--immediate", "--kill-command", "--bell", "--no-bell", "--chdir");

    /** The job's variables that describe a process on its first host, which the command is not. */
    private static final List<String> WITHHELD = List.of("""
            PROCID LOCALID NODEID GTIDS TASK_PID CPUS_ON_NODE GPUS_ON_NODE JOB_GPUS TOPOLOGY_ADDR TOPOLOGY_ADDR_PATTERN
            PRIO_PROCESS JOB_UID JOB_GID JOB_USER WORKING_CLUSTER""".split("\\s+", -1));

    private static final int HANG_UP = 1;
    private static final int TERMINATE = 15;

    private Salloc() {}

    public static int run(Session session, OpenSpools spools) {
        return Call.run(session, spools, SYNTAX, Salloc::run);
    }

    private static int run(Call call) {
        boolean attended = !call.arguments().has("--no-shell");
        List<String> command = commandWords(call);
        List<Setting> settings = call.arguments().settings().stream()
                .filter(option -> !OF_THE_COMMAND.contains(option.name()))
                .toList();
        Allocation allocation = Allocation.of(call, settings, attended ? "interactive" : "no-shell", attended);
        var words = new ArrayList<>(List.of("--allocation"));
        words.addAll(allocation.whenRunning(running -> granted(call, running)));
        if (attended) {
            words.addAll(command);
            call.session().becomeRelay(words);
        }
        return 0;
    }

    private static List<String> granted(Call call, Allocation.Running running) {
        call.inform("Granted job allocation " + running.job().job().number());
        if (call.arguments().has("--bell")
                && !call.arguments().has("--no-bell")
                && call.session().isTerminal(Caller.Channel.STDOUT)) {
            call.session().print("\007");
        }
        List<String> words = running.job().relayWords(call.spool(), call.quiet());
        words.add("hold=" + running.stream());
        return words;
    }

    /** Those that {@code native/relay/allocation.c} lists. */
    private static List<String> commandWords(Call call) {
        Session session = call.session();
        List<String> operands = call.arguments().operands();
        var words = new ArrayList<String>();
        (operands.isEmpty() ? List.of(session.variable("SHELL").orElse("/bin/sh")) : operands)
                .forEach(word -> words.add("arg=" + word));
        call.arguments().value("--chdir").ifPresent(directory -> words.add("directory=" + directory));
        Path commands = Build.home().toAbsolutePath().resolve("slurm-bin");
        words.add("env=PATH=" + commands
                + session.variable("PATH").map(path -> ":" + path).orElse(""));
        WITHHELD.forEach(name -> words.add("withheld=SLURM_" + name));
        int usual = session.isTerminal(Caller.Channel.STDIN) ? HANG_UP : TERMINATE;
        call.arguments()
                .setting("--kill-command")
                .map(option -> option.value().isEmpty() ? usual : signal(option))
                .ifPresent(signal -> words.add("kill_signal=" + signal));
        return words;
    }

    private static int signal(Setting option) {
        return SignalNames.parse(option.value()).orElseThrow(() -> option.illegal("expected " + SignalNames.RULE));
    }
}
