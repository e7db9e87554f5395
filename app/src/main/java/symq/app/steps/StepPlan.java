package symq.app.steps;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.app.tasks.mpi.MpiType;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.option.OptionValues;
import symq.cli.slurm.SlurmValues;
import symq.cli.slurm.command.SlurmSyntax;
import symq.model.Limits;
import symq.model.text.Names;
import symq.model.text.OsText;

/**
 * All that {@code srun} can read before it has a job, so that a slip costs no wait.
 *
 * @param endRules the words that tell {@code native/relay/step_attach.c} when to end the tasks
 */
record StepPlan(
        SrunOptions options,
        String name,
        @Nullable MultiProg programs,
        StepSizer.Named hosts,
        StepStreams streams,
        MpiType mpi,
        List<String> endRules) {

    static StepPlan read(SrunOptions given, Caller caller) {
        List<String> words = given.all().operands();
        if (words.contains(":")) {
            throw new Failure(
                    Failure.GENERAL,
                    "a step of several parts, with ':' between them, is not supported; use --multi-prog, or several steps");
        }
        MultiProg programs = given.has("--multi-prog") ? multiProg(words.getFirst(), caller) : null;
        SrunOptions options = withPerTask(given);
        if (programs != null && !options.has("--ntasks") && programs.tasks().isPresent()) {
            options = options.with("--ntasks", programs.tasks().orElseThrow());
        }
        check(options);
        return new StepPlan(
                options,
                label(options.typed()
                        .value("--job-name")
                        .orElse(words.getFirst().replaceFirst(".*/(?=.)", ""))),
                programs,
                hosts(options, caller),
                StepStreams.read(options, options.has("--pty") && hasTerminal(caller)),
                MpiType.parse(options.all().value("--mpi").orElse("")),
                endRules(options));
    }

    /** By rank. */
    List<List<String>> commands(int tasks) {
        List<String> words = options.all().operands();
        return programs == null
                ? Collections.nCopies(tasks, words)
                : programs.commands(tasks, words.subList(1, words.size()));
    }

    /** What a step on a host has by its own options; empty for all of the job's. */
    Optional<Long> memoryBytes(StepPlacer.Part part) {
        return bytes("--mem", 1)
                .or(() -> bytes("--mem-per-cpu", part.processors().size()))
                .or(() -> bytes("--mem-per-gpu", part.gpus().size()))
                .filter(bytes -> bytes > 0);
    }

    private Optional<Long> bytes(String name, int count) {
        return options.typed()
                .setting(name)
                .map(SlurmValues::bytes)
                .map(each -> Math.min(each, Long.MAX_VALUE / Limits.PROCESSORS_PER_JOB / Math.max(1, count)) * count);
    }

    private static void check(SrunOptions options) {
        List.of("--ntasks", "--cpus-per-task", "--ntasks-per-node", "--ntasks-per-gpu")
                .forEach(options::count);
        List.of("--mem", "--mem-per-cpu", "--mem-per-gpu")
                .forEach(name -> options.setting(name).ifPresent(SlurmValues::bytes));
        var _ = Bindings.read(options);
    }

    /** {@code --tres-per-task} is another way to write two options. */
    private static SrunOptions withPerTask(SrunOptions given) {
        SrunOptions options = given.without("--tres-per-task");
        for (String item : given.setting("--tres-per-task")
                .map(option -> option.parts(','))
                .orElse(List.of())) {
            if (item.matches("cpu[=:]\\d+")) {
                options = options.with("--cpus-per-task", item.substring("cpu=".length()));
            } else if (item.matches("gres[/:]gpu(:[^:=]+)?[=:]\\d+")) {
                options = options.with(
                        "--gpus-per-task", item.substring("gres/gpu:".length()).replace('=', ':'));
            } else {
                throw given.setting("--tres-per-task").orElseThrow().illegal("expected cpu=N or gres/gpu[:MODEL]=N");
            }
        }
        return options;
    }

    private static StepSizer.Named hosts(SrunOptions options, Caller caller) {
        boolean arbitrary = options.distribution().arbitrary();
        List<String> listed = options.setting("--nodelist")
                .or(() -> options.setting("--nodefile"))
                .or(() -> caller.variable("SLURM_HOSTFILE")
                        .filter(_ -> arbitrary)
                        .map(file -> Setting.typed("--nodefile", file)))
                .map(option -> SrunOptions.hosts(option, caller))
                .orElse(List.of());
        return new StepSizer.Named(
                listed,
                options.setting("--exclude")
                        .map(option -> SrunOptions.hosts(option, caller))
                        .orElse(List.of()));
    }

    private static List<String> endRules(SrunOptions options) {
        var rules = new ArrayList<String>();
        options.setting("--kill-on-bad-exit")
                .filter(option -> option.value().isEmpty() || SrunOptions.number(option, 0) > 0)
                .ifPresent(_ -> rules.add("failure_ends_all"));
        options.setting("--wait")
                .map(option -> Duration.ofSeconds(SrunOptions.number(option, 0)))
                .filter(Duration::isPositive)
                .ifPresent(wait -> rules.add("wait=" + wait.toMillis()));
        options.setting("--time")
                .flatMap(SlurmValues::time)
                .ifPresent(limit -> rules.add("time_limit=" + limit.toMillis()));
        options.setting("--quit-on-interrupt").ifPresent(_ -> rules.add("interrupt_ends_all"));
        options.setting("--disable-status").ifPresent(_ -> rules.add("interrupt_passes"));
        return rules;
    }

    private static boolean hasTerminal(Caller caller) {
        if (!caller.isTerminal(Caller.Channel.STDIN) && caller.resumed().isEmpty()) {
            SlurmSyntax.error(caller, "ioctl(TIOCGWINSZ): Inappropriate ioctl for device");
            SlurmSyntax.error(caller, "Not using a pseudo-terminal, disregarding --pty option");
        }
        return caller.isTerminal(Caller.Channel.STDIN);
    }

    private static MultiProg multiProg(String file, Caller caller) {
        return MultiProg.read(
                file,
                OptionValues.file(
                        caller,
                        file,
                        why -> new Failure(
                                Failure.GENERAL,
                                "Could not open multi_prog config file " + Names.brief(file) + ": " + why)));
    }

    /** Listings show it to everyone. */
    private static String label(String name) {
        String shown = OsText.printable(name);
        return shown.length() <= Limits.LABEL_CHARS
                ? shown
                : shown.substring(0, shown.offsetByCodePoints(0, Limits.LABEL_CHARS / 2));
    }
}
