package symq.cli.submit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.runfile.SourceException;

/** Finds a run file's programs: from the submit directory, and then on the {@code PATH} that the job will have. */
final class Programs {
    private static final String BASE_PATH = "/usr/local/bin:/usr/bin:/bin";

    private final Caller caller;
    private final String directory;
    private final List<String> path;
    private final Map<String, String> found = new HashMap<>();

    Programs(Caller caller, Settings settings) {
        this.caller = caller;
        this.directory = caller.directory().orElseThrow(Submission::noDirectory);
        String given = Variables.named(settings.all("-v"), caller.environment(), _ -> {})
                .getOrDefault("PATH", caller.variable("PATH").orElse(BASE_PATH));
        this.path = List.of(given.split(":", -1));
    }

    /** Returns what to execute. One on the {@code PATH} keeps its bare name, since each host may have it elsewhere. */
    String find(String program, Function<String, SourceException> fault) {
        return found.computeIfAbsent(program, _ -> search(program, fault));
    }

    private String search(String program, Function<String, SourceException> fault) {
        String near = absolute(program);
        Caller.FileFacts facts = caller.inspect(near);
        if (isRunnable(facts)) {
            return near;
        }
        boolean bare = !program.contains("/");
        if (bare && path.stream().anyMatch(entry -> isRunnable(caller.inspect(absolute(entry) + "/" + program)))) {
            return program;
        }
        String shown = "'" + Failure.brief(program) + "'";
        throw fault.apply(
                switch (facts.kind()) {
                    case MISSING -> "there is no program " + shown + (bare ? " in this directory or on PATH" : "");
                    case UNREACHABLE -> "a directory on the way to " + shown + " cannot be searched";
                    case REGULAR -> shown + " is not executable; chmod +x makes it so";
                    case DIRECTORY -> shown + " is a directory, not a program";
                    case SPECIAL -> shown + " is a device, pipe or socket, not a program";
                });
    }

    private String absolute(String name) {
        return name.startsWith("/") ? name : directory + (directory.endsWith("/") ? "" : "/") + name;
    }

    private static boolean isRunnable(Caller.FileFacts facts) {
        return facts.kind() == Caller.FileKind.REGULAR && facts.executable();
    }
}
