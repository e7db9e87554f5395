package symq.cli.option;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.IntPredicate;
import symq.cli.Caller;
import symq.cli.command.Digits;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.model.Indices;
import symq.model.Limits;
import symq.model.job.ArraySpec;
import symq.model.job.Label;
import symq.model.job.MailAddress;
import symq.model.text.OsText;
import symq.model.text.Sizes;
import symq.model.text.TextFile;

/** Reads the options whose values need nothing but their own text. */
public final class OptionValues {

    public static final int LOWEST_PRIORITY = -1024;
    public static final int HIGHEST_PRIORITY = 1023;

    private static final int FILE_BYTES = 1 << 20;

    private OptionValues() {}

    public static String name(Setting option) {
        String name = text(option);
        if (name.codePoints().anyMatch(OptionValues::isBarredFromNames)) {
            throw option.illegal("a name goes into file names and columns, so it cannot hold a blank or a '/'");
        }
        return name;
    }

    /** A file's name, made legal as a job's. */
    public static String nameAfter(String path) {
        return nameAfter(path, OptionValues::isBarredFromNames);
    }

    /** As {@link #nameAfter}, but blanks stay. */
    public static String looseNameAfter(String path) {
        return nameAfter(path, Character::isISOControl);
    }

    private static String nameAfter(String path, IntPredicate barred) {
        var name = new StringBuilder();
        path.substring(path.lastIndexOf('/') + 1)
                .codePoints()
                .map(point -> barred.test(point) ? '_' : point)
                .takeWhile(point -> OsText.encode(name + Character.toString(point)).length <= Limits.LABEL_CHARS)
                .forEachOrdered(name::appendCodePoint);
        return name.isEmpty() ? "job" : name.toString();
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

    public static String label(Setting option, Label label) {
        String text = text(option, label.mostChars());
        if (label == Label.MAIL_TO && !MailAddress.split(text).stream().allMatch(MailAddress::isPlain)) {
            throw option.illegal("expected login names or plain addresses, such as ann@example.org,bob");
        }
        return text;
    }

    /** The names or patterns of {@code a,b}. Whether there are such queues is the cluster's to say. */
    public static List<String> queues(Setting option, List<String> names) {
        if (names.isEmpty() || names.stream().anyMatch(name -> name.isEmpty() || name.length() > Limits.LABEL_CHARS)) {
            throw option.illegal("expected a queue's name");
        }
        if (names.size() > Limits.QUEUES_PER_JOB) {
            throw option.illegal("the limit is " + Limits.QUEUES_PER_JOB + " queues");
        }
        return names.stream().distinct().toList();
    }

    /** Reads {@code 1-100:2%10}. */
    public static ArraySpec array(Setting option, boolean knownByTasks) {
        String[] parts = option.value().split("%", 2);
        Integer most = parts.length == 1 ? null : mostRunning(option, parts[1]);
        try {
            Indices indices = Indices.parse(parts[0]);
            if (indices.size() > Limits.TASKS_PER_ARRAY) {
                throw option.illegal("an array's limit is " + Limits.TASKS_PER_ARRAY + " tasks");
            }
            return new ArraySpec(indices, most, knownByTasks);
        } catch (IllegalArgumentException wrong) {
            throw option.illegal(String.valueOf(wrong.getMessage()));
        }
    }

    public static int mostRunning(Setting option, String text) {
        return Digits.atLeast(text.strip(), 1)
                .orElseThrow(() -> option.illegal("the limit on running tasks is a number from 1, as in 1-100%10"));
    }

    public static int continuations(Setting option) {
        return times(option, Limits.CONTINUATIONS);
    }

    public static int retries(Setting option) {
        return times(option, Limits.RETRIES);
    }

    private static int times(Setting option, int most) {
        return Digits.between(option.value(), 0, most)
                .orElseThrow(() -> option.illegal("expected a number from 0 to " + most));
    }

    /** The text of a small file that an option names, such as a list of hosts. */
    public static String file(Caller caller, String path, Function<String, Failure> refusal) {
        try {
            byte[] content = caller.read(path, 0, FILE_BYTES + 1);
            if (content.length > FILE_BYTES) {
                throw refusal.apply("the limit is " + Sizes.format(FILE_BYTES));
            }
            String text = TextFile.verbatim(content);
            if (text.indexOf('\0') >= 0) {
                throw refusal.apply("it is a binary file, or is in UTF-16; save it as UTF-8");
            }
            return text;
        } catch (IOException unreadable) {
            throw refusal.apply(String.valueOf(unreadable.getMessage()));
        }
    }

    /** The letters of a value such as {@code abe}, or {@code n} for none. */
    public static String letters(Setting option, String allowed) {
        String letters = text(option).toLowerCase(Locale.ROOT).replace(",", "");
        if (!letters.equals("n")
                && (letters.isEmpty() || letters.chars().anyMatch(letter -> allowed.indexOf(letter) < 0))) {
            throw option.illegal("expected n, or letters from '" + allowed + "'");
        }
        return letters;
    }

    public static String text(Setting option) {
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
