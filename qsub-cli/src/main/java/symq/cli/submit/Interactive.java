package symq.cli.submit;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import symq.cli.Caller;
import symq.cli.UsersTerminal;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Settings;
import symq.cli.command.Source;
import symq.cli.option.OptionValues;
import symq.model.payload.Payload;
import symq.model.site.Site;

/**
 * Turns a submission into one for {@code qsub -I}: a job whose program puts the shell or command on a terminal.
 *
 * @param key tells this job's stream from any other
 */
record Interactive(UsersTerminal terminal, String key) {
    private static final List<String> INCOMPATIBLE = List.of("-J", "-t", "--cron", "--follow");

    /** Whether it is {@code qsub -I} with no script, when none is to be read from the terminal. */
    static boolean isBare(Arguments arguments) {
        return arguments.has("-I") && arguments.operands().isEmpty() && !arguments.afterDashes();
    }

    static Work bare(Arguments arguments) {
        Settings settings = Settings.of(List.of(), arguments);
        String shell = settings.last("-S").map(OptionValues::shell).orElse(null);
        return new Work(new Payload.Script("", shell, List.of(), List.of()), "STDIN", settings);
    }

    /** Overrides what a script's directives may say of output files and reruns. */
    static Work adapt(Work work, Consumer<String> warn) {
        Settings settings = work.settings();
        for (String name : INCOMPATIBLE) {
            settings.last(name).ifPresent(option -> {
                throw option.refuse(Failure.USAGE, name + " cannot be used with an interactive job");
            });
        }
        if (!(work.program() instanceof Payload.Script || work.program() instanceof Payload.Command)) {
            throw Failure.usage("-I takes a script or a command, not a run file or an application");
        }
        if (settings.last("-r").map(OptionValues::rerunnable).orElse(false)) {
            warn.accept("an interactive job is never rerun");
        }
        var all = new ArrayList<>(settings.inOrder());
        all.add(new Setting("-r", "n", Source.COMMAND_LINE));
        all.add(new Setting("-o", "/dev/null", Source.COMMAND_LINE));
        all.add(new Setting("-e", "/dev/null", Source.COMMAND_LINE));
        return new Work(work.program(), work.defaultName(), new Settings(all, settings.dialect()), work.kind());
    }

    /** Call before submitting, as the command may start again. */
    static Interactive claim(Caller caller) {
        return claim(caller, HexFormat.of().toHexDigits(new SecureRandom().nextLong()));
    }

    static Interactive claim(Caller caller, String key) {
        return caller.claimTerminal()
                .map(terminal -> new Interactive(terminal, key))
                .orElseThrow(() -> new Failure(
                        Failure.GENERAL,
                        "standard input and output must be a terminal for interactive job submission;"
                                + " without one, use qsub --follow -- COMMAND"));
    }

    /** {@code native/relay/pty.c} reads these words. */
    Payload onTerminal(Payload payload, Caller caller, Site site) {
        var words = new ArrayList<>(
                List.of("symq", "--terminal", caller.variable("TERM").orElse("dumb")));
        if (payload.program() instanceof Payload.Script script) {
            words.add("shell");
            words.addAll(script.wrapper());
            words.add(Objects.requireNonNullElse(script.shell(), "$SHELL"));
            if (site.settings().loginShell()) {
                words.add("-l");
            }
        } else {
            words.add("command");
            words.addAll(((Payload.Command) payload.program()).words());
        }
        // Not a word, which ps would show to other users.
        var variables = new LinkedHashMap<>(payload.variables());
        variables.put("SYMQ_TERMINAL_KEY", key);
        return new Payload(
                new Payload.Command(words),
                payload.directory(),
                variables,
                payload.submitArguments(),
                payload.staging(),
                payload.sources(),
                payload.limits());
    }
}
