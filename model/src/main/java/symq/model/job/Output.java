package symq.model.job;

import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;

/**
 * Where a job's streams go. Paths are absolute templates, since the id is not known until the job is accepted.
 *
 * @param umask for the job and its output files
 * @param stdin null for no input
 * @param append whether what its files hold already stays
 * @param makesDirectories whether those that its files lack are made when it starts
 */
public record Output(
        String stdout,
        String stderr,
        Join join,
        int umask,
        @Nullable String stdin,
        boolean append,
        boolean makesDirectories) {

    /** Stands for the full id, {@code 12.lab}. No path can hold a NUL, so users' text is never mistaken for it. */
    public static final String JOB_ID = "\0i";

    /** Stands for the job's number, {@code 12}. */
    public static final String JOB_NUMBER = "\0n";

    /** Stands for {@link Job#number}, which may be a task's own. */
    public static final String OWN_NUMBER = "\0o";

    /** Stands for a task's index. */
    public static final String INDEX = "\0x";

    /** Stands for the name of the job's first host. */
    public static final String HOST = "\0h";

    /** Stands for nothing. It shows that a task's own number or name has been filled in, so the file is its own. */
    private static final String FILLED = "\0f";

    /** How users write {@link #INDEX}, and see it in an array's own attributes. */
    public static final String INDEX_AS_TYPED = "^array_index^";

    private static final String HOST_UNKNOWN = "^host^";

    /** A mark, with the width that {@link #padded} has put in it. */
    private static final Pattern MARK = Pattern.compile("\\x00(\\d{0,2})([a-z])");

    public enum Join {
        NONE,
        INTO_STDOUT,
        INTO_STDERR
    }

    public Output(String stdout, String stderr, Join join, int umask) {
        this(stdout, stderr, join, umask, null, false, false);
    }

    /** The mark of a number that zeros fill to this width, which is below 100. */
    public static String padded(String mark, int width) {
        return width < 2 ? mark : "\0" + width + mark.charAt(1);
    }

    /** Whether the template has this mark, padded or not. */
    public static boolean has(String template, String mark) {
        return template.indexOf('\0') >= 0
                && MARK.matcher(template).results().anyMatch(found -> mark.endsWith(found.group(2)));
    }

    public static String fill(String template, String mark, String value) {
        return template.indexOf('\0') < 0
                ? template
                : MARK.matcher(template).replaceAll(found -> {
                    int width = found.group(1).isEmpty() ? 0 : Integer.parseInt(found.group(1));
                    return Matcher.quoteReplacement(
                            mark.endsWith(found.group(2))
                                    ? "0".repeat(Math.max(0, width - value.length())) + value
                                    : found.group());
                });
    }

    public static String expand(String template, JobId id, String siteName) {
        String number = Long.toString(id.number());
        String path = fill(fill(template, JOB_NUMBER, number), OWN_NUMBER, number);
        return fill(path, INDEX, id.isTask() ? Integer.toString(id.index()) : INDEX_AS_TYPED)
                .replace(JOB_ID, id.on(siteName))
                .replace(HOST, HOST_UNKNOWN)
                .replace(FILLED, "");
    }

    /**
     * The template of the file that a job takes instead if a job on another machine is writing to this one, since their
     * appends could overwrite each other. Empty for a path that is named after its job.
     */
    public static Optional<String> beside(String template) {
        return isNamedByOwnId(template) || has(template, JOB_NUMBER)
                ? Optional.empty()
                : Optional.of(template + "." + JOB_ID);
    }

    /** The same, for the job with this id. A task shares a path that is named only after its array. */
    public static Optional<String> beside(String template, JobId id) {
        return isSharedByArray(template, id) ? Optional.of(template + "." + JOB_ID) : beside(template);
    }

    /** Whether this is a task, and the others of its array have the same file. */
    public static boolean isSharedByArray(String template, JobId id) {
        return id.isTask() && !isNamedByOwnId(template) && !has(template, INDEX);
    }

    private static boolean isNamedByOwnId(String template) {
        return template.contains(JOB_ID) || has(template, OWN_NUMBER) || template.contains(FILLED);
    }

    /** For a component, whose name takes the place of its index. */
    Output ofTaskNamed(String name) {
        return changed(path -> path.replace(INDEX, name + FILLED));
    }

    /** The template of the file that really receives stdout, once streams are joined. */
    public String stdoutTarget() {
        return join == Join.INTO_STDERR ? stderr : stdout;
    }

    public String stderrTarget() {
        return join == Join.INTO_STDOUT ? stdout : stderr;
    }

    public Output withPaths(String out, String err) {
        return new Output(out, err, join, umask, stdin, append, makesDirectories);
    }

    public Output withJoin(Join other) {
        return new Output(stdout, stderr, other, umask, stdin, append, makesDirectories);
    }

    public Output withUmask(int other) {
        return new Output(stdout, stderr, join, other, stdin, append, makesDirectories);
    }

    public Output withStdin(@Nullable String template) {
        return new Output(stdout, stderr, join, umask, template, append, makesDirectories);
    }

    Output ofTaskNumbered(long number) {
        return changed(path -> has(path, OWN_NUMBER) ? fill(path, OWN_NUMBER, Long.toString(number)) + FILLED : path);
    }

    Output onHost(String name) {
        return changed(path -> path.replace(HOST, name));
    }

    private Output changed(UnaryOperator<String> change) {
        return withPaths(change.apply(stdout), change.apply(stderr))
                .withStdin(stdin == null ? null : change.apply(stdin));
    }
}
