package symq.runfile.application;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import symq.model.text.Spelling;
import symq.model.text.TextFile;
import symq.runfile.SourceException;

/**
 * An XML element, which knows where it was written. Names are in lower case.
 *
 * @param start with {@code end}, the extent of its opening tag
 */
record Element(XmlText source, int start, int end, String tag, Map<String, String> attributes, List<Element> children) {
    private static final int LONGEST_QUOTE = 60;

    SourceException fault(String problem) {
        return source.faultAt(start, problem);
    }

    SourceException fault(String attribute, String problem) {
        Matcher written = Pattern.compile("(?i)(?<=\\s)" + Pattern.quote(attribute) + "\\s*=")
                .matcher(source.text())
                .region(start, end);
        return source.faultAt(written.find() ? written.start() : start, problem);
    }

    void allowAttributes(String... known) {
        for (String name : attributes.keySet()) {
            if (!List.of(known).contains(name)) {
                throw fault(
                        name, "<%s> has no attribute %s; %s".formatted(tag, quote(name), advice(name, List.of(known))));
            }
        }
    }

    void allowChildren(String... known) {
        for (Element child : children) {
            if (!List.of(known).contains(child.tag)) {
                throw child.fault("<%s> cannot hold %s; %s"
                        .formatted(
                                tag,
                                quote(child.tag),
                                known.length == 0 ? "close it with />" : advice(child.tag, List.of(known))));
            }
        }
    }

    /** Without the blanks around it. */
    Optional<String> text(String attribute) {
        String value = attributes.get(attribute);
        if (value != null && value.indexOf(TextFile.UNREADABLE) >= 0) {
            throw fault(
                    attribute,
                    attribute + " holds bytes that are not text; save the file as UTF-8, or declare its encoding");
        }
        return Optional.ofNullable(value).map(String::strip);
    }

    String required(String attribute) {
        return text(attribute)
                .filter(value -> !value.isEmpty())
                .orElseThrow(() -> fault(attribute, "<%s> needs %s=\"...\"".formatted(tag, attribute)));
    }

    /** Empty if the attribute is absent. */
    <T> Optional<T> read(String attribute, String expected, Function<String, Optional<T>> parse) {
        return text(attribute)
                .map(value -> parse.apply(value)
                        .orElseThrow(() -> fault(
                                attribute, "%s cannot be %s; give %s".formatted(attribute, quote(value), expected))));
    }

    static String advice(String typed, Collection<String> known) {
        return Spelling.suggestion(typed, known)
                .orElseGet(() -> "expected one of " + known.stream().limit(10).collect(Collectors.joining(", "))
                        + (known.size() > 10 ? "..." : ""));
    }

    static String quote(String text) {
        return "'" + (text.length() <= LONGEST_QUOTE ? text : text.substring(0, LONGEST_QUOTE) + "...") + "'";
    }
}
