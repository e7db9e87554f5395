package symq.cli.option;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.cli.command.Setting;
import symq.cli.command.Settings;
import symq.cli.command.Source;
import symq.model.Limits;
import symq.model.job.Dialect;
import symq.model.job.JobId;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.state.State;
import symq.model.text.Names;
import symq.model.text.OsText;

/** Resolves and checks the paths of {@code -o}, {@code -e} and {@code -d}. */
public final class JobPaths {
    private static final Pattern VARIABLE = Pattern.compile("\\$(?:\\{(\\w+)}|(\\w+))");
    private static final Pattern ON_HOST = Pattern.compile("([\\w.-]+):(.*)", Pattern.DOTALL);
    /** Names that mean another file in each process. */
    private static final Pattern OWN_STREAM = Pattern.compile("/dev/(std(in|out|err)|tty|fd/\\d+)|/proc/self/fd/\\d+");

    public static final int FILE_NAME_BYTES = 255;
    /** Stands for the id when a name's length is judged. */
    public static final JobId LONG_ID = JobId.of(999_999_999);

    private final Caller caller;
    private final State state;
    private final JobSpec.Origin origin;
    private final String jobName;
    private final String home;
    private final @Nullable ArrayOptions array;
    private final Map<String, String> variables;

    /** Each look is a round trip to the user's process, and both streams mostly go to one directory. */
    private final Map<String, Caller.FileFacts> seen = new HashMap<>();

    public JobPaths(
            Caller caller,
            State state,
            JobSpec.Origin origin,
            String jobName,
            String queue,
            @Nullable ArrayOptions array) {
        this.array = array;
        this.caller = caller;
        this.state = state;
        this.origin = origin;
        this.jobName = jobName;
        variables = Variables.ofOrigin(caller, origin);
        home = requireNonNull(variables.get("PBS_O_HOME"));
        variables.put("HOME", home);
        variables.put("USER", caller.user().name());
        variables.put("HOSTNAME", origin.host());
        variables.put("PBS_JOBID", Output.JOB_ID);
        variables.put("JOB_ID", Output.JOB_NUMBER);
        variables.put("PBS_JOBNAME", jobName);
        variables.put("JOB_NAME", jobName);
        variables.put("PBS_QUEUE", queue);
        variables.put("PBS_O_QUEUE", queue);
        // Outside an array, what each system gives.
        variables.put("PBS_ARRAY_INDEX", array == null ? "" : Output.INDEX);
        variables.put("PBS_ARRAYID", array == null ? "" : Output.INDEX);
        variables.put("TASK_ID", array == null ? "undefined" : Output.INDEX);
        variables.put("SGE_TASK_ID", array == null ? "undefined" : Output.INDEX);
    }

    public static String currentDirectory(Caller caller) {
        return caller.directory()
                .orElseThrow(() ->
                        new Failure(Failure.GENERAL, "the current directory has been deleted; change to another"));
    }

    public Output output(Settings settings, Output.Join join, int umask) {
        return new Output(
                stream(settings, "-o", ".OU", join != Output.Join.INTO_STDERR),
                stream(settings, "-e", ".ER", join != Output.Join.INTO_STDOUT),
                join,
                umask);
    }

    public String startDirectory(Setting option) {
        String path = resolve(option, option.value(), origin.directory());
        if (path.contains(Output.INDEX)) {
            throw option.illegal("all tasks start in one directory; cd to each one's own in the script");
        }
        Caller.FileFacts facts = inspect(path);
        if (facts.kind() != Caller.FileKind.DIRECTORY) {
            throw option.refuse(Failure.GENERAL, option.name() + ": directory " + shown(path) + absence(facts));
        }
        return path;
    }

    /** @param used false for a stream that is joined into the other, whose file is never made */
    private String stream(Settings settings, String name, String suffixInDirectory, boolean used) {
        Optional<Setting> given = settings.last(name);
        Setting option = given.orElseGet(() -> new Setting(name, "", Source.COMMAND_LINE));
        // The other systems count from where the job starts.
        String base = settings.dialect() == Dialect.PBS
                ? origin.directory()
                : settings.last("-d").map(this::startDirectory).orElse(home);
        String usualName = jobName + "." + name.substring(1) + Output.JOB_NUMBER;
        String path = given.isPresent() ? destination(option, base) : child(base, usualName);
        Caller.FileFacts facts = inspect(path);
        if (option.value().endsWith("/") || facts.kind() == Caller.FileKind.DIRECTORY) {
            path = child(path, settings.dialect() == Dialect.PBS ? Output.JOB_ID + suffixInDirectory : usualName);
            facts = inspect(path);
        }
        // Tasks that shared a file would overwrite each other's output.
        if (array != null
                && !variesByTask(path)
                && facts.kind() != Caller.FileKind.SPECIAL
                && !OWN_STREAM.matcher(path).matches()) {
            path += array.separator() + Output.INDEX;
            facts = inspect(path);
        }
        if (used) {
            checkWritable(option, path, facts);
        }
        return path;
    }

    private static boolean variesByTask(String template) {
        return template.contains(Output.INDEX) || template.contains(Output.JOB_ID);
    }

    private String destination(Setting option, String base) {
        Matcher onHost = ON_HOST.matcher(option.value());
        if (!onHost.matches()) {
            return resolve(option, option.value(), base);
        }
        String host = onHost.group(1);
        String shortName = host.split("\\.", 2)[0];
        boolean ours = List.of("localhost", origin.host(), caller.machine().split("\\.", 2)[0])
                        .contains(shortName)
                || host.equals(origin.host())
                || JobLookup.isServer(host, state);
        if (!ours) {
            throw option.illegal("copying to host " + Names.brief(host)
                    + " is not supported; for a file with a colon in its name, begin with ./");
        }
        return resolve(option, onHost.group(2).isEmpty() ? "." : onHost.group(2), home);
    }

    private String resolve(Setting option, String text, String base) {
        if (text.isEmpty()) {
            throw option.illegal("it is empty");
        }
        checkLength(option, text);
        String path = VARIABLE.matcher(array == null ? text : text.replace(Output.INDEX_AS_TYPED, Output.INDEX))
                .replaceAll(found -> Matcher.quoteReplacement(variables.getOrDefault(
                        requireNonNullElse(found.group(1), found.group()).replace("$", ""), found.group())));
        for (String tilde : List.of("~", "~" + caller.user().name())) {
            if (path.equals(tilde) || path.startsWith(tilde + "/")) {
                path = home + path.substring(tilde.length());
            }
        }
        // ".." stays, since only the filesystem knows where it leads after a symbolic link.
        String tidy = Stream.of((path.startsWith("/") ? path : base + "/" + path).split("/", -1))
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .collect(Collectors.joining("/", "/", ""));
        checkLength(option, tidy);
        return tidy;
    }

    private void checkLength(Setting option, String path) {
        if (bytes(path) > Limits.PATH_BYTES) {
            throw option.illegal("a path's limit is " + Limits.PATH_BYTES + " bytes");
        }
    }

    private void checkWritable(Setting option, String path, Caller.FileFacts file) {
        checkLength(option, path);
        if (OWN_STREAM.matcher(path).matches()) {
            throw option.illegal("a job does not have qsub's streams; name a file, see the output with --follow,"
                    + " or join the two streams with -j oe");
        }
        int slash = path.lastIndexOf('/');
        if (bytes(path.substring(slash + 1)) > FILE_NAME_BYTES) {
            throw option.refuse(
                    Failure.GENERAL,
                    "the name of output file " + shown(path) + " is over the limit of " + FILE_NAME_BYTES + " bytes");
        }
        if (file.kind() == Caller.FileKind.REGULAR || file.kind() == Caller.FileKind.SPECIAL) {
            if (!file.writable()) {
                throw option.refuse(Failure.GENERAL, "output file " + shown(path) + " is not writable");
            }
            return;
        }
        String directory = path.substring(0, Math.max(1, slash));
        Caller.FileFacts facts = inspect(directory);
        if (facts.kind() != Caller.FileKind.DIRECTORY || !facts.writable()) {
            String problem = facts.kind() == Caller.FileKind.DIRECTORY ? " is not writable" : absence(facts);
            throw option.refuse(
                    Failure.GENERAL,
                    "output directory " + shown(directory) + problem + "; put that right, or name another with "
                            + option.name());
        }
    }

    /** Nothing can yet be named after an id that has not been given out. An array's first task stands for all. */
    public Caller.FileFacts inspect(String template) {
        String path = ofFirstTask(template);
        return path.indexOf('\0') >= 0
                ? Caller.FileFacts.only(Caller.FileKind.MISSING)
                : seen.computeIfAbsent(path, caller::inspect);
    }

    private String ofFirstTask(String template) {
        return array == null
                ? template
                : template.replace(
                        Output.INDEX,
                        array.spec().indices().lowest(1).getFirst().toString());
    }

    private int bytes(String template) {
        JobId id = array == null
                ? LONG_ID
                : LONG_ID.task(array.spec().indices().runs().getLast().last());
        return OsText.encode(Output.expand(template, id, state.site().name())).length;
    }

    private static String absence(Caller.FileFacts facts) {
        return switch (facts.kind()) {
            case MISSING -> " does not exist";
            case UNREACHABLE -> " cannot be reached";
            default -> " is not a directory";
        };
    }

    private static String child(String directory, String name) {
        return (directory.equals("/") ? "" : directory) + "/" + name;
    }

    private String shown(String template) {
        return Names.brief(
                ofFirstTask(template).replace(Output.JOB_ID, "$PBS_JOBID").replace(Output.JOB_NUMBER, "$JOB_ID"));
    }
}
