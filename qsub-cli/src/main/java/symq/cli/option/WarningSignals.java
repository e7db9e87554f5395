package symq.cli.option;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import symq.cli.command.SignalNames;
import symq.cli.wording.SignalWords;
import symq.model.job.Recipients;
import symq.model.job.WarningSignal;

/** The {@code SIGNAL[@TIME]} that the front ends share. */
public final class WarningSignals {
    /** Slurm's default, and that of a queue's {@code notify} in Grid Engine. */
    public static final Duration USUAL_NOTICE = Duration.ofMinutes(1);

    private WarningSignals() {}

    /** @param time reads what follows the {@code @} */
    public static Optional<WarningSignal> parse(String text, Function<String, Optional<Duration>> time, Recipients to) {
        String[] parts = text.split("@", 2);
        Optional<Duration> before = parts.length == 1 ? Optional.of(USUAL_NOTICE) : time.apply(parts[1]);
        return SignalNames.parse(parts[0]).stream()
                .boxed()
                .findFirst()
                .flatMap(signal -> before.map(length -> new WarningSignal(signal, length, to)));
    }

    /** As {@code USR1@120}. */
    public static String text(WarningSignal warning) {
        return SignalWords.of(warning.signal()) + "@" + warning.before().toSeconds();
    }
}
