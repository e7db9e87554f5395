package symq.cli.option;

import java.util.List;
import java.util.Optional;
import symq.cli.command.Setting;
import symq.model.site.LaunchKey;
import symq.model.site.Site;
import symq.model.text.Names;
import symq.model.text.Spelling;

/** Finds a launch key by its name. */
public final class LaunchKeys {
    private LaunchKeys() {}

    public static LaunchKey read(Setting option, Site site) {
        return find(site, option.value()).orElseThrow(() -> option.illegal(choices(site, option.value())));
    }

    public static Optional<LaunchKey> find(Site site, String name) {
        return site.launchKeys().stream().filter(key -> key.name().equals(name)).findFirst();
    }

    public static String choices(Site site, String typed) {
        List<String> names = site.launchKeys().stream().map(LaunchKey::name).toList();
        if (names.isEmpty()) {
            return "the site file has no [launch.KEY] table";
        }
        return Spelling.nearest(typed, names)
                .map(near -> "did you mean the launch key " + near + "?")
                .orElseGet(() -> "the launch keys are " + Names.brief(String.join(", ", names)));
    }
}
