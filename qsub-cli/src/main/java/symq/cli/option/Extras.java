package symq.cli.option;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.model.text.Names;

/**
 * What {@code -W} says.
 *
 * @param depend one for each {@code type:id}
 */
public record Extras(
        boolean block,
        int umask,
        List<Setting> depend,
        @Nullable Setting mostTasks,
        StageOptions stage) {
    private static final int DEFAULT_UMASK = 0077;
    private static final Pattern UMASK = Pattern.compile("0{0,2}[0-7]{1,3}");

    public static Extras of(List<Setting> options) {
        boolean block = false;
        int umask = DEFAULT_UMASK;
        List<Setting> depend = new ArrayList<>();
        Setting mostTasks = null;
        List<Setting> staged = new ArrayList<>();
        for (Setting typed : options) {
            Setting option = StageOptions.shown(typed);
            for (Setting item : items(typed)) {
                switch (item.name()) {
                    case "block" ->
                        block = OptionValues.truth(item.value())
                                .orElseThrow(() -> option.illegal("block is true or false"));
                    case "depend" -> depend.add(item);
                    case "max_run_subjobs" -> mostTasks = item;
                    case "stagein", "stageout" -> staged.add(new Setting(item.name(), item.value(), option.source()));
                    case "umask" -> umask = umask(option, item.value());
                    default ->
                        throw option.refuse(
                                Failure.USAGE,
                                "-W " + Names.brief(item.name())
                                        + " is not supported; only block, depend, max_run_subjobs, stagein, stageout and umask are");
                }
            }
        }
        return new Extras(block, umask, depend, mostTasks, new StageOptions(staged));
    }

    /** The values of {@code depend}, {@code stagein} and {@code stageout} are lists, and an id may hold one too. */
    private static List<Setting> items(Setting option) {
        List<Setting> items = new ArrayList<>();
        for (String part : option.parts(',')) {
            Setting item =
                    new Setting(option.name(), part, option.source()).items(',').getFirst();
            Setting last = items.isEmpty() ? null : items.getLast();
            if (StageOptions.NAMES.contains(item.name())) {
                items.add(StageOptions.item(item.name(), item.value(), option.source()));
            } else if (last != null && StageOptions.NAMES.contains(last.name()) && StageOptions.continuesList(part)) {
                items.add(StageOptions.item(last.name(), part, option.source()));
            } else if (last == null
                    || !last.name().equals("depend")
                    || !item.value().isEmpty()) {
                items.add(item);
            } else if (last.value().lastIndexOf('[') > last.value().lastIndexOf(']')) {
                items.set(items.size() - 1, new Setting("depend", last.value() + "," + item.name(), option.source()));
            } else {
                items.add(new Setting("depend", item.name(), option.source()));
            }
        }
        return items;
    }

    private static int umask(Setting option, String digits) {
        if (!UMASK.matcher(digits).matches()) {
            throw option.illegal("umask is octal, such as 022");
        }
        return Integer.parseInt(digits, 8);
    }
}
