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
import symq.cli.command.Failure;
import symq.cli.option.JobOptions;
import symq.cli.option.PathPattern;
import symq.model.payload.Payload;
import symq.model.site.Site;

/**
 * Turns a submission into one for {@code qsub -I}: a job whose program puts the shell or command on a terminal.
 *
 * @param key tells this job's stream from any other
 */
record Interactive(UsersTerminal terminal, String key) {
    /** Overrides what a script's directives may say of output files and reruns. */
    static void adapt(JobOptions options, Consumer<String> warn) {
        if (options.rerunnable.sound().orElse(false)) {
            warn.accept("an interactive job is never rerun");
        }
        options.rerunnable.force(false);
        options.stdout.force(PathPattern.literal("/dev/null"));
        options.stderr.force(PathPattern.literal("/dev/null"));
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
