package symq.sitefile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.site.FieldSpec;
import symq.model.site.LaunchKey;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.model.text.Spelling;
import symq.model.text.TextFile;

/** Reads the {@code [launch.KEY]} tables. */
final class LaunchTables {

    private static final int MOST_KEYS = 1000;
    private static final int MOST_TEXT_CHARS = 32 << 10;
    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final Pattern PIECE =
            Pattern.compile("\\G(?:(\\s+)|'([^']*)'|\"([^\"]*)\"|\\\\(.)|([^\\s'\"\\\\]+))");

    private final List<FieldSpec> fields;
    private final List<QueueSpec> queues;
    private final QueueTables shared;

    private LaunchTables(List<FieldSpec> fields, List<QueueSpec> queues) {
        this.fields = fields;
        this.queues = queues;
        shared = new QueueTables(fields);
    }

    static List<LaunchKey> read(Table top, List<FieldSpec> fields, List<QueueSpec> queues) {
        int count = top.sizeOf("launch");
        if (count > MOST_KEYS) {
            top.refuse("launch", "there are " + count + " launch keys", "keep to " + MOST_KEYS);
            return List.of();
        }
        return top.named("launch", "[launch.KEY]", "a launch key", new LaunchTables(fields, queues)::key);
    }

    private LaunchKey key(String name, Table table) {
        TableKeys.LAUNCH.check(table);
        var key = new LaunchKey(
                name,
                table.size("memory"),
                shared.fields(table),
                FieldTables.machineClass(table),
                table.name("queue"),
                env(table),
                wrapper(table),
                requireNonNullElse(table.flag("check_messages"), false));
        if (key.fields().size() > Limits.FIELDS_PER_LAUNCH_KEY) {
            table.refuse(
                    "fields",
                    "there are more than " + Limits.FIELDS_PER_LAUNCH_KEY + " fields",
                    "give them a class, or a queue");
            return key;
        }
        List<FieldSpec> usable = fields.stream().filter(key::admits).toList();
        if (key.machineClass() != null && usable.isEmpty()) {
            table.refuse(
                    "class",
                    (key.fields().isEmpty() ? "no field" : "none of its fields") + " has class " + key.machineClass(),
                    "give a [[field]] that class, or leave the key out");
        }
        String queue = key.queue();
        if (queue != null) {
            checkQueue(table, queue, usable);
        }
        return key;
    }

    private void checkQueue(Table table, String name, List<FieldSpec> usable) {
        var site = Site.of(Site.DEFAULT_NAME, Site.Settings.DEFAULT, fields, queues);
        QueueSpec queue = site.queue(name).orElse(null);
        if (queue == null) {
            table.refuse(
                    "queue",
                    "unknown queue " + Problems.quote(name),
                    site.queueOrAlias(name)
                            .map(meant -> "that is an alias, so write " + meant.name())
                            .or(() -> Spelling.suggestion(
                                    name,
                                    site.usableQueues().stream()
                                            .map(QueueSpec::name)
                                            .toList()))
                            .orElse("declare it in a [queue.NAME]"));
        } else if (!usable.isEmpty() && usable.stream().noneMatch(field -> queue.mayUse(field.name()))) {
            table.refuse(
                    "queue", "queue " + name + " may use none of this key's fields", "change the one or the other");
        }
    }

    private static Map<String, String> env(Table key) {
        Map<String, String> variables = new TreeMap<>();
        key.table("env", "[launch.KEY.env]").ifPresent(table -> {
            for (String name : table.keys()) {
                if (!VARIABLE.matcher(name).matches()) {
                    table.refuse(
                            name, Problems.quote(name) + " is not a variable's name", "use letters, digits and '_'");
                }
                String value = table.scalar(name);
                if (value != null && isPassable(table, name, value)) {
                    variables.put(name, value);
                }
            }
        });
        return variables;
    }

    private static List<String> wrapper(Table table) {
        List<String> words = table.holdsText("wrapper")
                ? split(table, requireNonNull(table.scalar("wrapper")))
                : table.list("wrapper", String.class, "[\"valgrind\", \"-q\"], or a command in quotes");
        if (words == null || !isPassable(table, "wrapper", String.join(" ", words))) {
            return List.of();
        }
        if (words.isEmpty() || words.getFirst().isBlank()) {
            table.refuse("wrapper", "wrapper names no command", "give one, or leave the key out");
        }
        return words;
    }

    /** As a shell would, but expanding nothing. */
    private static @Nullable List<String> split(Table table, String command) {
        List<String> words = new ArrayList<>();
        var word = new StringBuilder();
        boolean inWord = false;
        Matcher piece = PIECE.matcher(command + " ");
        int end = 0;
        while (piece.find()) {
            end = piece.end();
            if (piece.group(1) == null) {
                IntStream.rangeClosed(2, piece.groupCount())
                        .mapToObj(piece::group)
                        .filter(Objects::nonNull)
                        .forEach(word::append);
            } else if (inWord) {
                words.add(word.toString());
                word.setLength(0);
            }
            inWord = piece.group(1) == null;
        }
        if (inWord || end <= command.length()) {
            table.refuse(
                    "wrapper", "wrapper ends inside a quote or after a backslash", "close it, or give a list of words");
            return null;
        }
        return List.copyOf(words);
    }

    private static boolean isPassable(Table table, String key, String text) {
        boolean passable =
                text.length() <= MOST_TEXT_CHARS && text.indexOf('\0') < 0 && text.indexOf(TextFile.UNREADABLE) < 0;
        if (!passable) {
            table.refuse(
                    key,
                    Problems.quote(key) + " cannot be passed to a program",
                    "give up to " + MOST_TEXT_CHARS + " characters of UTF-8, with no NUL");
        }
        return passable;
    }
}
