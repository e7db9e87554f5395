package symq.cli.option;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Settings;
import symq.cli.wording.Letters;
import symq.model.Limits;
import symq.model.User;
import symq.model.job.Label;
import symq.model.job.MailAddress;
import symq.model.job.Output;
import symq.model.request.Change;
import symq.model.text.Names;
import symq.model.text.OsText;

/** Reads the options whose values need nothing but their own text. */
public final class OptionValues {

    private static final int LOWEST_PRIORITY = -1024;
    private static final int HIGHEST_PRIORITY = 1023;

    private static final Pattern SIGNED = Pattern.compile("[+-]?\\d{1,9}");

    private OptionValues() {}

    public static String name(Setting option) {
        String name = label(option);
        if (name.codePoints().anyMatch(OptionValues::isBarredFromNames)) {
            throw option.illegal("a name goes into file names and columns, so it cannot hold a blank or a '/'");
        }
        return name;
    }

    /** A file's name, made legal as a job's. */
    public static String nameAfter(String path) {
        var name = new StringBuilder();
        path.substring(path.lastIndexOf('/') + 1)
                .codePoints()
                .map(point -> isBarredFromNames(point) ? '_' : point)
                .takeWhile(point -> OsText.encode(name + Character.toString(point)).length <= Limits.LABEL_CHARS)
                .forEachOrdered(name::appendCodePoint);
        return name.isEmpty() ? "job" : name.toString();
    }

    public static List<Change> labels(Settings settings) {
        return Stream.of(
                        settings.last("-A").<Change>map(option -> new Change.Labelled(Label.ACCOUNT, label(option))),
                        settings.last("-P").<Change>map(option -> new Change.Project(label(option))),
                        settings.last("-m")
                                .<Change>map(option -> new Change.MailOn(Letters.mail(letters(option, "abejfp")))),
                        settings.last("-M")
                                .<Change>map(option -> new Change.Labelled(Label.MAIL_TO, mailUsers(option))),
                        settings.last("-k")
                                .<Change>map(option -> new Change.Keep(Letters.kept(letters(option, "oed")))))
                .flatMap(Optional::stream)
                .toList();
    }

    public static Output.Join join(Setting option) {
        return switch (option.value().toLowerCase(Locale.ROOT)) {
            case "oe", "y" -> Output.Join.INTO_STDOUT;
            case "eo" -> Output.Join.INTO_STDERR;
            case "n" -> Output.Join.NONE;
            default -> throw option.illegal("expected oe, eo or n");
        };
    }

    public static int priority(Setting option) {
        if (SIGNED.matcher(option.value()).matches()) {
            int priority = Integer.parseInt(option.value());
            if (priority >= LOWEST_PRIORITY && priority <= HIGHEST_PRIORITY) {
                return priority;
            }
        }
        throw option.illegal("expected a number from " + LOWEST_PRIORITY + " to " + HIGHEST_PRIORITY);
    }

    public static boolean rerunnable(Setting option) {
        return truth(option.value()).orElseThrow(() -> option.illegal("expected y or n"));
    }

    public static String shell(Setting option) {
        String path = text(option, Limits.PATH_BYTES);
        if (path.lastIndexOf('@') > path.lastIndexOf('/')) {
            throw option.illegal("a shell for each host is not supported; give one path");
        }
        if (!path.startsWith("/")) {
            throw option.illegal("expected a full path, such as /bin/bash");
        }
        return path;
    }

    public static void checkOwner(Setting option, User user) {
        if (!option.parts(',').stream().allMatch(part -> part.split("@", 2)[0].equals(user.name()))) {
            throw option.refuse(
                    Failure.USAGE, "-u " + Names.brief(option.value()) + " (running as another user) is not supported");
        }
    }

    private static String mailUsers(Setting option) {
        String list = text(option, Limits.COMMENT_CHARS);
        if (!MailAddress.split(list).stream().allMatch(MailAddress::isPlain)) {
            throw option.illegal("expected login names or plain addresses, such as ann@example.org,bob");
        }
        return list;
    }

    static Optional<Boolean> truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "y", "yes", "t", "true", "1" -> Optional.of(true);
            case "n", "no", "f", "false", "0" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    private static String letters(Setting option, String allowed) {
        String letters = label(option).toLowerCase(Locale.ROOT).replace(",", "");
        if (!letters.equals("n")
                && (letters.isEmpty() || letters.chars().anyMatch(letter -> allowed.indexOf(letter) < 0))) {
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
