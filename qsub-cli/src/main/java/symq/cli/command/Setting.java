package symq.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import symq.cli.wording.PbsError;
import symq.model.text.Names;

/** An option, or one item of an option's list, with its value. */
public record Setting(String name, String value, Source source) {
    /** For an option, as PBS words it. */
    public Failure illegal(String why) {
        return blame(new Failure(Failure.USAGE, "'" + Names.brief(value) + "': " + why)
                .openedBy("illegal " + name + " value "));
    }

    /** For an item of a list, such as a resource. */
    public Failure illegalItem(String why) {
        return refuse(PbsError.ILLEGAL_VALUE, assignment() + ": " + why);
    }

    public Failure refuse(int status, String message) {
        return blame(new Failure(status, message));
    }

    public Failure refuse(PbsError code, String detail) {
        return blame(Failure.of(code, detail));
    }

    private Failure blame(Failure failure) {
        return source.blame(failure.about(new Topic.Option(name, value)));
    }

    /** The items of a list of {@code name=value}, with names in lower case. Blanks and empty items do not count. */
    public List<Setting> items(char separator) {
        List<Setting> items = new ArrayList<>();
        for (String item : parts(separator)) {
            int equals = item.indexOf('=');
            String key = equals < 0 ? item : item.substring(0, equals).strip();
            String given = equals < 0 ? "" : item.substring(equals + 1).strip();
            items.add(new Setting(key.toLowerCase(Locale.ROOT), given, source));
        }
        return items;
    }

    public List<String> parts(char separator) {
        return Stream.of(value.split("\\" + separator, -1))
                .map(String::strip)
                .filter(part -> !part.isEmpty())
                .toList();
    }

    /** As it is written. */
    public String assignment() {
        boolean shortOption = name.startsWith("-") && !name.startsWith("--");
        return name.startsWith("-") && value.isEmpty() ? name : Names.brief(name + (shortOption ? " " : "=") + value);
    }

    /** A part of the value, to be read and refused on its own. */
    public Setting withValue(String part) {
        return new Setting(name, part, source);
    }

    public static Setting typed(String name, String value) {
        return new Setting(name, value, Source.COMMAND_LINE);
    }
}
