package symq.cli.submit;

import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Failure;

/** {@code --cron}. Whether the expression is sound is the cluster's to say. */
final class CronOption {
    private CronOption() {}

    /** Null if the job does not recur. */
    static @Nullable String read(Settings settings, OptionValues.Extras extras) {
        Setting option = settings.last("--cron").orElse(null);
        if (option == null) {
            return null;
        }
        boolean depends = settings.all("-W").stream()
                .flatMap(list -> list.items(',').stream())
                .anyMatch(item -> item.name().equals("depend"));
        Stream.of("-a", "-J", "-t", "--follow")
                .filter(settings::has)
                .findFirst()
                .or(() -> Optional.of("-W depend").filter(_ -> depends))
                .or(() -> Optional.of("-W block").filter(_ -> extras.block()))
                .ifPresent(other -> {
                    throw option.refuse(Failure.USAGE, "--cron cannot go with " + other + "; leave one out");
                });
        return option.value().strip();
    }
}
