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
 */
public record Task(
        AttemptId attempt,
        String key,
        List<String> words,
        boolean throughShell,
        @Nullable String directory,
        Map<String, String> variables,
        int umask,
        boolean input) {

    /** Of its request, and of the directory of its streams. */
    public String name() {
        return attempt + "." + key;
    }
}
