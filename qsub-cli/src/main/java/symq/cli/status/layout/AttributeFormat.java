package symq.cli.status.layout;

import java.time.Instant;
import java.util.Locale;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.model.text.Names;
import symq.model.text.OsText;

/** How whole sets of attributes are written: what {@code -F}, {@code -D} and {@code -w} ask for. */
public sealed interface AttributeFormat {
    record Text(boolean wrap) implements AttributeFormat {}

    record Json() implements AttributeFormat {}

    record Dsv(String delimiter) implements AttributeFormat {}

    enum Subject {
        JOB("Job Id", "Jobs"),
        QUEUE("Queue", "Queue"),
        SERVER("Server", "Server"),
        HOST("Name", "nodes");

        private final String title;
        private final String root;

        Subject(String title, String root) {
            this.title = title;
            this.root = root;
        }
    }

    static AttributeFormat of(Arguments arguments) {
        String name = arguments.value("-F").orElse("").toLowerCase(Locale.ROOT);
        String delimiter = arguments.value("-D").orElse("|");
        if (arguments.has("-D") && !name.equals("dsv")) {
            throw Failure.usage("-D needs -F dsv");
        }
        if (delimiter.isEmpty() || delimiter.length() > 16 || delimiter.contains("\\")) {
            throw new Failure(Failure.USAGE, "illegal -D value: a delimiter is 1 to 16 characters, with no backslash");
        }
        if (!arguments.has("-F")) {
            return new Text(arguments.anyOf("-w", "-1").isEmpty());
        }
        return switch (name) {
            case "json" -> new Json();
            case "dsv" -> new Dsv(delimiter);
            default -> throw Failure.usage("-F " + Names.brief(name) + " is not supported; use -F json or -F dsv");
        };
    }

    default void print(Caller caller, Instant now, String siteName, Subject subject, Stream<NamedAttributes> entries) {
        var page = new Page(caller);
        switch (this) {
            case Json() -> JsonLayout.print(caller, now, siteName, subject.root, entries.iterator());
            case Text(var wrap) ->
                entries.forEach(
                        entry -> FullLayout.print(page, subject.title + ": " + entry.name(), entry.attributes(), wrap));
            case Dsv(var delimiter) ->
                entries.forEach(entry -> {
                    page.add(subject.title + (subject == Subject.HOST ? "=" : ": ") + escaped(entry.name(), delimiter));
                    entry.attributes()
                            .forEach((name, value) ->
                                    page.add(delimiter + escaped(name + "=" + value.text(), delimiter)));
                    page.endLine();
                });
        }
        page.send();
    }

    /** Backslashes are doubled, or one at the end of a value would hide the delimiter after it. */
    private static String escaped(String text, String delimiter) {
        return OsText.printable(text).replace("\\", "\\\\").replace(delimiter, "\\" + delimiter);
    }
}
