package symq.model.host;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.model.AttemptId;

/**
 * A running job's request to start a program on one of its hosts. It is as private as a payload. Strings are
 * {@code OsText}.
 *
 * @param key random, and unique to the task
 * @param throughShell whether the words are joined and given to the owner's shell
 * @param directory null for the host's own {@code TMPDIR}
 * @param input whether the caller forwards its stdin
 * @param member null unless it is one of a step's
 */
public record Task(
        AttemptId attempt,
        String key,
        List<String> words,
        boolean throughShell,
        @Nullable String directory,
        Map<String, String> variables,
        int umask,
        boolean input,
        @Nullable Member member) {

    /**
     * What a step's task has beyond any other.
     *
     * @param variables those that describe the step, which win over its host's and its job's
     * @param wrapper words that go before the program's, once that has been found
     * @param processors those that it is bound to if its job is, as in {@link StepBook.Share}
     * @param gpus those that it sees, likewise
     */
    public record Member(
            int step,
            Map<String, String> variables,
            List<String> wrapper,
            List<Integer> processors,
            List<Integer> gpus,
            Streams streams) {}

    /**
     * A stream with no file passes through the caller.
     *
     * @param label goes before each line; null if lines need not even be kept whole
     */
    public record Streams(
            @Nullable File stdin,
            @Nullable File stdout,
            @Nullable File stderr,
            boolean append,
            @Nullable String label,
            boolean terminal) {}

    /** @param shared whether the step's other tasks on the host write it too */
    public record File(String path, boolean shared) {}

    public Task(
            AttemptId attempt,
            String key,
            List<String> words,
            boolean throughShell,
            @Nullable String directory,
            Map<String, String> variables,
            int umask,
            boolean input) {
        this(attempt, key, words, throughShell, directory, variables, umask, input, null);
    }

    /** Of its request, and of the directory of its streams. */
    public String name() {
        return attempt + "." + key;
    }
}
