package symq.app.resident;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The client's description of its process. Empty text stands for an absent directory, flaw or socket.
 *
 * @param terminals a bit for each standard descriptor
 */
record Invocation(
        String command,
        List<String> arguments,
        Map<String, String> environment,
        String directory,
        int umask,
        int uid,
        String machine,
        int terminals,
        String localDirectory,
        String localDirectoryFlaw,
        String socket,
        Optional<String> token) {

    /** Reads what follows the build id in a request. */
    static Invocation read(Frame request) {
        return new Invocation(
                request.text(),
                request.list(),
                variables(request.list()),
                request.text(),
                request.integer(),
                request.integer(),
                request.text(),
                request.integer(),
                request.text(),
                request.text(),
                request.text(),
                request.list().stream().findFirst());
    }

    /** As for {@code getenv}, the first of two values wins, and an entry with no name is nothing. */
    private static Map<String, String> variables(List<String> entries) {
        var variables = new LinkedHashMap<String, String>();
        for (String entry : entries) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                variables.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
            }
        }
        return Collections.unmodifiableMap(variables);
    }
}
