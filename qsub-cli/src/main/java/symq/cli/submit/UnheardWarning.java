package symq.cli.submit;

import java.util.Optional;
import java.util.regex.Pattern;
import symq.model.job.JobSpec;
import symq.model.job.Recipients;
import symq.model.job.WarningSignal;
import symq.model.payload.Payload;

/**
 * Notices a shell script that is to continue, and whose warning signal would reach nothing that can save its work. Each run would
 * then start over. It is a guess, since the script may read in another.
 */
final class UnheardWarning {
    private static final Pattern OTHER_INTERPRETER = Pattern.compile("#!(?!.*\\b(ba|da|k|z)?sh\\b)");
    private static final Pattern COMMENT_LINE = Pattern.compile("(?m)^\\h*#.*");
    private static final Pattern TAKES_SIGNAL = Pattern.compile("\\b(trap|exec)\\b");
    private static final Pattern STARTS_STEPS = Pattern.compile("\\b(srun|mpirun|mpiexec)\\b");

    private UnheardWarning() {}

    static Optional<String> in(JobSpec spec, Payload.Program program) {
        WarningSignal warning = spec.warningSignal();
        if (warning == null
                || spec.continuations() == 0
                || !(program instanceof Payload.Script script)
                || OTHER_INTERPRETER.matcher(script.text()).lookingAt()) {
            return Optional.empty();
        }
        String commands = COMMENT_LINE.matcher(script.text()).replaceAll("");
        return switch (warning.to()) {
            case Recipients.Script _
            when !TAKES_SIGNAL.matcher(commands).find() ->
                Optional.of(
                        "--signal goes to the script alone, which has no trap, so each run may end with nothing saved;"
                                + " put exec before the program that saves");
            case Recipients.Steps _
            when !STARTS_STEPS.matcher(commands).find() ->
                Optional.of(
                        "--signal goes only to the tasks of srun, and the script has none, so each run may end with nothing"
                                + " saved; put srun before the program that saves, or B: before the signal");
            default -> Optional.empty();
        };
    }
}
