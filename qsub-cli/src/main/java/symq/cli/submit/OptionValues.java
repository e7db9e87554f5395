package symq.cli.submit;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Failure;
import symq.model.Limits;
import symq.model.User;
import symq.model.job.JobSpec;
import symq.model.job.MailAddress;
import symq.model.job.Output;
import symq.model.text.OsText;

/** Reads the options whose values need nothing but their own text. */
final class OptionValues {
    private static final int DEFAULT_UMASK = 0077;
    private static final int LOWEST_PRIORITY = -1024;
    private static final int HIGHEST_PRIORITY = 1023;

    /**
     * What {@code -W} says.
     *
     * @param depend one for each {@code type:id}
     */
    record Extras(
            boolean block,
            int umask,
            List<Setting> depend,
            @Nullable Setting mostTasks,
            StageOptions stage) {}

    private OptionValues() {}

    static String name(Setting option) {
        String name = label(option);
        if (name.codePoints().anyMatch(OptionValues::isBarredFromNames)) {
            throw option.illegal("a name goes into file names and columns, so it cannot hold a blank or a '/'");
        }
        return name;
    }

    /** A file's name, made legal as a job's. */
    static String nameAfter(String path) {
        var name = new StringBuilder();
        path.substring(path.lastIndexOf('/') + 1)
                .codePoints()
                .map(point -> isBarredFromNames(point) ? '_' : point)
                .takeWhile(point -> OsText.encode(name + Character.toString(point)).length <= Limits.LABEL_CHARS)
                .forEachOrdered(name::appendCodePoint);
        return name.isEmpty() ? "job" : name.toString();
    }

    static JobSpec.Labels labels(Settings settings) {
        return new JobSpec.Labels(
                settings.last("-A").map(OptionValues::label).orElse(null),
                settings.last("-P").map(OptionValues::label).orElse(null),
                settings.last("-m").map(option -> letters(option, "abejfp")).orElse(null),
                settings.last("-M").map(OptionValues::mailUsers).orElse(null),
                settings.last("-k").map(option -> letters(option, "oed")).orElse(null),
                settings.has("-I") ? true : null);
    }

    static Output.Join join(Setting option) {
        return switch (option.value().toLowerCase(Locale.ROOT)) {
            case "oe", "y" -> Output.Join.INTO_STDOUT;
            case "eo" -> Output.Join.INTO_STDERR;
            case "n" -> Output.Join.NONE;
            default -> throw option.illegal("expected oe, eo or n");
        };
    }

    static int priority(Setting option) {
        if (option.value().matches("[+-]?\\d{1,9}")) {
            int priority = Integer.parseInt(option.value());
            if (priority >= LOWEST_PRIORITY && priority <= HIGHEST_PRIORITY) {
                return priority;
            }
        }
        throw option.illegal("expected a number from " + LOWEST_PRIORITY + " to " + HIGHEST_PRIORITY);
    }

    static boolean rerunnable(Setting option) {
        return truth(option.value()).orElseThrow(() -> option.illegal("expected y or n"));
    }

    static String shell(Setting option) {
        String path = text(option, Limits.PATH_BYTES);
        if (path.matches(".*@[^/]*")) {
            throw option.illegal("a shell for each host is not supported; give one path");
        }
        if (!path.startsWith("/")) {
            throw option.illegal("expected a full path, such as /bin/bash");
        }
        return path;
    }

    static List<String> scriptArguments(Setting option) {
        try {
            return Words.split(option.value());
        } catch (Failure unbalanced) {
            throw option.illegal(unbalanced.getMessage());
        }
    }

    static void checkOwner(Setting option, User user) {
        if (!option.parts(',').stream()
                .allMatch(part -> part.replaceFirst("@.*", "").equals(user.name()))) {
            throw option.refuse(
                    Failure.USAGE,
                    "-u " + Failure.brief(option.value()) + " (running as another user) is not supported");
        }
    }

    static Extras extras(List<Setting> options) {
        boolean block = false;
        int umask = DEFAULT_UMASK;
        List<Setting> depend = new ArrayList<>();
        Setting mostTasks = null;
        List<Setting> staged = new ArrayList<>();
        for (Setting typed : options) {
            Setting option = StageOptions.shown(typed);
            for (Setting item : extraItems(typed)) {
                switch (item.name()) {
                    case "block" ->
                        block = truth(item.value()).orElseThrow(() -> option.illegal("block is true or false"));
                    case "depend" -> depend.add(item);
                    case "max_run_subjobs" -> mostTasks = item;
                    case "stagein", "stageout" -> staged.add(new Setting(item.name(), item.value(), option.source()));
                    case "umask" -> umask = umask(option, item.value());
                    default ->
                        throw option.refuse(
                                Failure.USAGE,
                                "-W " + Failure.brief(item.name())
                                        + " is not supported; only block, depend, max_run_subjobs, stagein, stageout and umask are");
                }
            }
        }
        return new Extras(block, umask, depend, mostTasks, new StageOptions(staged));
    }

    /** The values of {@code depend}, {@code stagein} and {@code stageout} are lists, and an id may hold one too. */
    private static List<Setting> extraItems(Setting option) {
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

    private static String mailUsers(Setting option) {
        String list = text(option, Limits.COMMENT_CHARS);
        if (!MailAddress.split(list).stream().allMatch(MailAddress::isPlain)) {
            throw option.illegal("expected login names or plain addresses, such as ann@example.org,bob");
        }
        return list;
    }

    private static int umask(Setting option, String digits) {
        if (!digits.matches("0{0,2}[0-7]{1,3}")) {
            throw option.illegal("umask is octal, such as 022");
        }
        return Integer.parseInt(digits, 8);
    }

    private static Optional<Boolean> truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "y", "yes", "t", "true", "1" -> Optional.of(true);
            case "n", "no", "f", "false", "0" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    private static String letters(Setting option, String allowed) {
        String letters = label(option).toLowerCase(Locale.ROOT).replace(",", "");
        if (!letters.matches("n|[" + allowed + "]+")) {
            throw option.illegal("expected n, or letters from '" + allowed + "'");
        }
        return letters;
    }

    private static String label(Setting option) {
        return text(option, Limits.LABEL_CHARS);
    }

    private static String text(Setting option, int longest) {
        String text = option.value();
        if (text.isEmpty() || text.length() > longest) {
            throw option.illegal("expected 1 to " + longest + " characters");
        }
        if (text.chars().anyMatch(Character::isISOControl)) {
            throw option.illegal("it holds a control character");
        }
        return text;
    }

    private static boolean isBarredFromNames(int point) {
        return point == '/' || Character.isSpaceChar(point) || Character.isISOControl(point);
    }
}
