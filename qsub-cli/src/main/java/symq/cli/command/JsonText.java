package symq.cli.command;

import symq.model.text.OsText;

/** Users' text on its way into a JSON string. */
public final class JsonText {
    private JsonText() {}

    /** JSON escapes the common control characters itself, but passes the others, and has no way to hold raw bytes. */
    public static String of(String text) {
        boolean safe =
                !OsText.hasEscapes(text) && text.chars().noneMatch(unit -> unit > '~' && Character.isISOControl(unit));
        return safe ? text : OsText.printable(text);
    }
}
