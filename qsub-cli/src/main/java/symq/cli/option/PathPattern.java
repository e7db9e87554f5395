package symq.cli.option;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.model.Limits;
import symq.model.job.Output;
import symq.model.text.OsText;

/**
 * A path as it was written, in the parts that the job will fill in.
 *
 * @param host if it was written {@code host:path}
 */
public record PathPattern(@Nullable String host, List<Part> parts) {
    public static final PathPattern HERE = literal(".");

    private static final Pattern VARIABLE =
            Pattern.compile("\\$(?:\\{(\\w+)}|(\\w+))|" + Pattern.quote(Output.INDEX_AS_TYPED));
    private static final Pattern ON_HOST = Pattern.compile("([\\w.-]+):(.*)", Pattern.DOTALL);

    public sealed interface Part {}

    /** It may hold the marks of {@link Output}. */
    public record Text(String text) implements Part {}

    /** One that every job has, or else it stays as written. */
    public record Variable(String name, String written) implements Part {}

    /** One text in an array, and another in any other job. */
    public record InArray(String text, String otherwise) implements Part {}

    public static PathPattern literal(String path) {
        return new PathPattern(null, List.of(new Text(path)));
    }

    /** A path with shell variables in it. */
    public static PathPattern read(Setting option) {
        return new PathPattern(null, partsOf(checked(option)));
    }

    /** As {@link #read}, but it may begin with a host and a colon. */
    public static PathPattern readWithHost(Setting option) {
        Matcher onHost = ON_HOST.matcher(checked(option));
        return onHost.matches()
                ? new PathPattern(onHost.group(1), partsOf(onHost.group(2).isEmpty() ? "." : onHost.group(2)))
                : read(option);
    }

    /** The option's value, if it can be a path. */
    public static String checked(Setting option) {
        if (option.value().isEmpty()) {
            throw option.illegal("it is empty");
        }
        if (OsText.encode(option.value()).length > Limits.PATH_BYTES) {
            throw tooLong(option);
        }
        return option.value();
    }

    public static Failure tooLong(Setting option) {
        return option.illegal("a path's limit is " + Limits.PATH_BYTES + " bytes");
    }

    public static List<Part> partsOf(String text) {
        List<Part> parts = new ArrayList<>();
        int end = 0;
        for (Matcher found = VARIABLE.matcher(text); found.find(); end = found.end()) {
            parts.add(new Text(text.substring(end, found.start())));
            String name = found.group(1) != null ? found.group(1) : found.group(2);
            parts.add(name == null ? new InArray(Output.INDEX, found.group()) : new Variable(name, found.group()));
        }
        parts.add(new Text(text.substring(end)));
        return parts;
    }

    /** As one of {@link Output}'s templates. */
    public String expand(Map<String, String> variables, boolean array) {
        var path = new StringBuilder();
        for (Part part : parts) {
            path.append(
                    switch (part) {
                        case Text(String text) -> text;
                        case Variable(String name, String written) -> variables.getOrDefault(name, written);
                        case InArray(String text, String otherwise) -> array ? text : otherwise;
                    });
        }
        return path.toString();
    }

    public boolean endsInSlash() {
        return parts.getLast() instanceof Text(String text) && text.endsWith("/");
    }
}
