package symq.cli.submit;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.request.JobPaths;
import symq.model.Limits;
import symq.model.payload.Payload;
import symq.model.text.OsText;

/** Looks for programs as a job will: from the directory that it starts in, and on the {@code PATH} that it is given. */
final class Programs {
    private static final String BASE_PATH = "/usr/local/bin:/usr/bin:/bin";

    private final Caller caller;
    private final String start;
    private final List<String> searchPath;
    private final Map<String, Caller.FileFacts> seen = new HashMap<>();

    Programs(Caller caller, Payload payload) {
        this.caller = caller;
        start = requireNonNull(payload.directory());
        searchPath = List.of(payload.variables().getOrDefault("PATH", BASE_PATH).split(":", -1));
    }

    /** The file that {@code execvp} would run for this word. */
    Optional<String> find(String word) {
        return (word.contains("/") ? Stream.of("") : searchPath.stream())
                .map(entry -> fromStart(entry.isEmpty() ? word : entry + "/" + word))
                .filter(this::isRunnable)
                .findFirst();
    }

    String fromStart(String path) {
        return resolve(start, path);
    }

    String fromSubmitDirectory(String path) {
        return resolve(JobPaths.currentDirectory(caller), path);
    }

    boolean isRunnable(String path) {
        Caller.FileFacts facts = inspect(path);
        return facts.kind() == Caller.FileKind.REGULAR && facts.executable();
    }

    /** What is wrong with a file that is not runnable, to follow its name; empty if there is no such file. */
    Optional<String> flawOf(String path) {
        return switch (inspect(path).kind()) {
            case MISSING -> Optional.empty();
            case UNREACHABLE ->
                Optional.of("cannot be reached; a directory on the way is closed, or the name is too long");
            case REGULAR -> Optional.of("is not executable; chmod +x makes it so");
            case DIRECTORY -> Optional.of("is a directory, not a program");
            case SPECIAL -> Optional.of("is a device, pipe or socket, not a program");
        };
    }

    private Caller.FileFacts inspect(String path) {
        return OsText.encode(path).length >= Limits.PATH_BYTES
                ? Caller.FileFacts.only(Caller.FileKind.UNREACHABLE)
                : seen.computeIfAbsent(path, caller::inspect);
    }

    private static String resolve(String directory, String path) {
        return path.startsWith("/") ? path : directory + (directory.endsWith("/") ? "" : "/") + path;
    }
}
