package symq.model.job;

import java.util.Optional;
import symq.model.JobId;

/**
 * Where a job's streams go. Paths are absolute templates, since the id is not known until the job is accepted.
 *
 * @param umask for the job and its output files
 */
public record Output(String stdout, String stderr, Join join, int umask) {
    /** Stands for the full id, {@code 12.lab}. No path can hold a NUL, so users' text is never mistaken for it. */
    public static final String JOB_ID = "\0i";
    /** Stands for the job's number, {@code 12}. */
    public static final String JOB_NUMBER = "\0n";

    /** Stands for a task's index. */
    public static final String INDEX = "\0x";

    /** How users write {@link #INDEX}, and see it in an array's own attributes. */
    public static final String INDEX_AS_TYPED = "^array_index^";

    public enum Join {
        NONE,

        INTO_STDOUT,

        INTO_STDERR
    }

    public static String expand(String template, JobId id, String siteName) {
        return template.replace(JOB_ID, id.on(siteName))
                .replace(JOB_NUMBER, Long.toString(id.number()))
                .replace(INDEX, id.isTask() ? Integer.toString(id.index()) : INDEX_AS_TYPED);
    }

    /**
     * The template of the file that a job takes instead if a job on another machine is writing to this one, since their
     * appends could overwrite each other. Empty for a path that is named after its job.
     */
    public static Optional<String> beside(String template) {
        return template.contains(JOB_ID) || template.contains(JOB_NUMBER)
                ? Optional.empty()
                : Optional.of(template + "." + JOB_ID);
    }

    /** The template of the file that really receives stdout, once streams are joined. */
    public String stdoutTarget() {
        return join == Join.INTO_STDERR ? stderr : stdout;
    }

    public String stderrTarget() {
        return join == Join.INTO_STDOUT ? stdout : stderr;
    }

    public Output withPaths(String out, String err) {
        return new Output(out, err, join, umask);
    }
}
