package symq.cli.slurm;

import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import symq.cli.command.Digits;
import symq.cli.command.Setting;
import symq.cli.command.SignalNames;
import symq.cli.option.WarningSignals;
import symq.model.job.Recipients;
import symq.model.job.WarningSignal;

/** Reads {@code --signal=[{R|B}:]SIGNAL[@SECONDS]}. R changes nothing, since no job here overlaps a reservation. */
final class SignalOption {
    private static final Pattern LETTERS = Pattern.compile("(?i)(?:[RB]{1,2}:){0,2}");
    private static final int MOST_SECONDS = 65_535;

    private SignalOption() {}

    static WarningSignal read(Setting option) {
        Matcher letters = LETTERS.matcher(option.value());
        String opening = letters.lookingAt() ? letters.group() : "";
        Recipients to = opening.matches("(?i).*B.*") ? Recipients.SCRIPT : Recipients.STEPS;
        return WarningSignals.parse(option.value().substring(opening.length()), SignalOption::seconds, to)
                .orElseThrow(() -> option.illegal("expected [B:]SIGNAL[@SECONDS], as in B:USR1@90, with "
                        + SignalNames.RULE + ", and at most " + MOST_SECONDS + " seconds"));
    }

    private static Optional<Duration> seconds(String text) {
        return Digits.between(text.isEmpty() ? "0" : text, 0, MOST_SECONDS).stream()
                .mapToObj(Duration::ofSeconds)
                .findFirst();
    }
}
