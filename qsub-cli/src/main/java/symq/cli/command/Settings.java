package symq.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import symq.model.job.Dialect;

/** All of a job's options: the directives in order, then the command line, so that the last one wins. */
public record Settings(List<Setting> inOrder, Dialect dialect) {
    public Settings(List<Setting> inOrder) {
        this(inOrder, Dialect.PBS);
    }

    public static Settings of(List<Setting> directives, Arguments commandLine) {
        List<Setting> all = new ArrayList<>(directives);
        commandLine
                .options()
                .forEach(option -> all.add(new Setting(option.name(), option.value(), Source.COMMAND_LINE)));
        return new Settings(all);
    }

    public Optional<Setting> last(String option) {
        for (Setting setting : inOrder.reversed()) {
            if (setting.name().equals(option)) {
                return Optional.of(setting);
            }
        }
        return Optional.empty();
    }

    public List<Setting> all(String option) {
        return inOrder.stream().filter(setting -> setting.name().equals(option)).toList();
    }

    public boolean has(String option) {
        return last(option).isPresent();
    }
}
