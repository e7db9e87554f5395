package symq.spool.json;

import java.util.Map;

/**
 * One word of a declaration: a record's field, a sealed interface's member or an enum's constant. {@link Format2} gives
 * the notation.
 *
 * @param name on disk
 * @param level the feature level at which it came
 * @param spread whether it is a map whose entries stand among the record's fields
 */
record Declared(String name, String javaName, int level, boolean spread, Absence absence) {
    /** What it means for a field to be left out. */
    sealed interface Absence {}

    /** A list or a map is empty, and any other field must be there. */
    record Unstated() implements Absence {}

    record Null() implements Absence {}

    record Default(String json) implements Absence {}

    static Declared parse(String word) {
        Absence absence = new Unstated();
        int end = word.indexOf('=');
        if (end >= 0) {
            absence = new Default(word.substring(end + 1));
        } else if (word.endsWith("?")) {
            absence = new Null();
            end = word.length() - 1;
        } else {
            end = word.length();
        }
        int level = 0;
        int at = word.lastIndexOf('@', end);
        if (at >= 0) {
            level = Integer.parseInt(word, at + 1, end, 10);
            end = at;
        }
        boolean spread = word.startsWith("*");
        int bracket = word.lastIndexOf('(', end);
        String name = word.substring(spread ? 1 : 0, bracket < 0 ? end : bracket);
        return new Declared(name, bracket < 0 ? name : word.substring(bracket + 1, end - 1), level, spread, absence);
    }

    static Declared required(Map<String, Declared> byJavaName, Class<?> type, String javaName) {
        Declared declared = byJavaName.get(javaName);
        if (declared == null) {
            throw new IllegalStateException("the format declares no " + javaName + " for " + Format.nameOf(type));
        }
        return declared;
    }

    void requireWithin(int allowed) {
        if (level > allowed) {
            throw new AboveLevelException(name, level);
        }
    }
}
