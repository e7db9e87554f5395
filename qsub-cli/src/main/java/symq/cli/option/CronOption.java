package symq.cli.option;

import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Settings;
import symq.cli.command.Zones;
import symq.model.site.Site;

/** {@code --cron}. Whether the expression is sound is the cluster's to say. */
public final class CronOption {
    private CronOption() {}

    /** People expect their own clock, which a site with no time zone does not follow. */
    public static Optional<String> zoneWarning(Settings settings, Site site, Caller caller) {
        return Zones.of(caller)
                .filter(zone -> settings.has("--cron") && site.timezone() == null)
                .filter(zone -> !zone.normalized().equals(site.zone()))
                .map(zone -> "--cron is read in UTC; for your own clock, symq apply a site file with timezone = \"%s\""
                        .formatted(zone));
    }

    /** Null if the job does not recur. */
    public static @Nullable String read(Settings settings, Extras extras) {
        Setting option = settings.last("--cron").orElse(null);
        if (option == null) {
            return null;
        }

        Stream.of("-a", "-J", "-t", "--follow")
                .filter(settings::has)
                .findFirst()
                .or(() -> Optional.of("-W depend").filter(_ -> !extras.depend().isEmpty()))
                .or(() -> Optional.of("-W block").filter(_ -> extras.block()))
                .ifPresent(other -> {
                    throw option.refuse(Failure.USAGE, "--cron cannot go with " + other + "; leave one out");
                });
        return option.value().strip();
    }
}
