package symq.cli.request;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.cli.command.Setting;
import symq.cli.option.Advice;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.PathPattern;
import symq.cli.option.Slot;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.job.Dialect;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.site.QueueSpec;
import symq.model.state.State;
import symq.model.text.Names;
import symq.model.text.OsText;

/** Resolves and checks the paths of a job's output and directories. */
public final class JobPaths {
    /** Names that mean another file in each process. */
    private static final Pattern OWN_STREAM = Pattern.compile("/dev/(std(in|out|err)|tty|fd/\\d+)|/proc/self/fd/\\d+");

    public static final int FILE_NAME_BYTES = 255;
    /** Stands for the id when a name's length is judged. */
    public static final JobId LONG_ID = JobId.of(999_999_999);

    private enum Channel {
        OUT(Advice.STDOUT_OPTION, ".o", ".OU"),
        ERR(Advice.STDERR_OPTION, ".e", ".ER");

        final Advice option;
        final String beforeNumber;
        final String afterId;

        Channel(Advice option, String beforeNumber, String afterId) {
            this.option = option;
            this.beforeNumber = beforeNumber;
            this.afterId = afterId;
        }
    }

    private final OptionContext context;
    private final Caller caller;
    private final State state;
    private final JobSpec spec;
    private final JobSpec.Origin origin;
    private final String home;
    /** An array's; null for any other job. */
    private final @Nullable Indices indices;
    /** Between an output file's name and a task's index. */
    private final String separator;

    private final Map<String, String> variables;

    /** Each look is a round trip to the user's process, and both streams mostly go to one directory. */
    private final Map<String, Caller.FileFacts> seen = new HashMap<>();

    /**
     * @param spec but for its output
     * @param origin where the paths were typed
     * @param dashed whether a dash, and not a dot, comes before a task's index
     */
    JobPaths(OptionContext context, JobSpec spec, JobSpec.Origin origin, boolean dashed) {
        this.context = context;
        this.spec = spec;
        this.origin = origin;
        caller = context.caller();
        state = context.state();
        indices = spec.kind() instanceof JobKind.Parent array ? array.indices() : null;
        separator = dashed ? "-" : ".";
        String jobName = spec.name();
        String queue = spec.demand().queues().stream()
                .findFirst()
                .map(name ->
                        state.site().queueOrAlias(name).map(QueueSpec::name).orElse(name))
                .orElseGet(() -> state.site().defaultQueue().name());
        variables = JobVariables.ofOrigin(caller, origin);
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
        variables.put("PBS_ARRAY_INDEX", indices == null ? "" : Output.INDEX);
        variables.put("PBS_ARRAYID", indices == null ? "" : Output.INDEX);
        variables.put("TASK_ID", indices == null ? "undefined" : Output.INDEX);
        variables.put("SGE_TASK_ID", indices == null ? "undefined" : Output.INDEX);
    }

    public static String currentDirectory(Caller caller) {
        return caller.directory()
                .orElseThrow(() ->
                        new Failure(Failure.GENERAL, "the current directory has been deleted; change to another"));
    }

    /** What is wrong with either file goes to the context's problems. */
    Output output(JobOptions options) {
        Output blank = spec.output();
        Optional<String> stdout =
                context.problems().attempt(() -> stdout(options, blank.join() != Output.Join.INTO_STDERR));
        // A directory that will not do for one default name will not do for the other.
        boolean checked = blank.join() != Output.Join.INTO_STDOUT
                && (stdout.isPresent() || options.stdout.isGiven() || options.stderr.isGiven());
        Optional<String> stderr = context.problems().attempt(() -> stderr(options, checked));
        return new Output(
                stdout.orElse(blank.stdout()),
                stderr.orElse(blank.stderr()),
                blank.join(),
                blank.umask(),
                context.problems()
                        .attempt(() -> stdin(options))
                        .flatMap(path -> path)
                        .orElse(null),
                options.appends.sound().orElse(false),
                options.makesDirectories.sound().orElse(false));
    }

    /** It need not exist yet: a job that this one waits for may make it. */
    private Optional<String> stdin(JobOptions options) {
        return options.stdin
                .value()
                .map(pattern -> resolve(
                        options.stdin.from().orElseThrow(),
                        pattern,
                        directory(options.startDirectory).orElse(home)));
    }

    /** @param used false for a stream that is joined into the other, whose file is never made */
    String stdout(JobOptions options, boolean used) {
        return stream(options, options.stdout, Channel.OUT, used);
    }

    String stderr(JobOptions options, boolean used) {
        return stream(options, options.stderr, Channel.ERR, used);
    }

    /** One that exists. */
    Optional<String> directory(Slot<PathPattern> given) {
        return given.value()
                .map(pattern -> given.from()
                        .map(option -> directory(option, pattern))
                        .orElseGet(() -> resolve(Setting.typed("", ""), pattern, origin.directory())));
    }

    private String directory(Setting option, PathPattern pattern) {
        String path = resolve(option, pattern, origin.directory());
        if (path.contains(Output.INDEX)) {
            throw option.illegal("all tasks start in one directory; cd to each one's own in the script");
        }
        Caller.FileFacts facts = inspect(path);
        if (facts.kind() != Caller.FileKind.DIRECTORY) {
            throw option.refuse(Failure.GENERAL, option.name() + ": directory " + shown(path) + absence(facts));
        }
        return path;
    }

    private String stream(JobOptions options, Slot<PathPattern> given, Channel channel, boolean used) {
        Setting option = given.from().orElseGet(() -> Setting.typed(context.advise(channel.option), ""));
        // The other systems count from where the job starts.
        String base = options.dialect == Dialect.PBS
                ? origin.directory()
                : directory(options.startDirectory).orElse(home);
        String usualName = spec.name() + channel.beforeNumber + Output.JOB_NUMBER;
        String path = given.value()
                .map(pattern -> destination(option, pattern, base))
                .orElseGet(() -> child(base, usualName));
        Caller.FileFacts facts = inspect(path);
        if (given.value().filter(PathPattern::endsInSlash).isPresent() || facts.kind() == Caller.FileKind.DIRECTORY) {
            path = child(path, options.dialect == Dialect.PBS ? Output.JOB_ID + channel.afterId : usualName);
            facts = inspect(path);
        }
        // Tasks that shared a file would overwrite each other's output, but Slurm's are meant to add to one.
        if (indices != null
                && spec.dialect() != Dialect.SLURM
                && !variesByTask(path)
                && facts.kind() != Caller.FileKind.SPECIAL
                && !OWN_STREAM.matcher(path).matches()) {
            path += separator + Output.INDEX;
            facts = inspect(path);
        }
        if (used) {
            checkWritable(
                    option,
                    path,
                    facts,
                    options.makesDirectories.sound().orElse(spec.output().makesDirectories()));
        }
        return path;
    }

    private static boolean variesByTask(String template) {
        return template.contains(Output.INDEX) || template.contains(Output.JOB_ID);
    }

    private String destination(Setting option, PathPattern pattern, String base) {
        String host = pattern.host();
        if (host == null) {
            return resolve(option, pattern, base);
        }
        String shortName = host.split("\\.", 2)[0];
        boolean ours = List.of("localhost", origin.host(), caller.machine().split("\\.", 2)[0])
                        .contains(shortName)
                || host.equals(origin.host())
                || JobLookup.isServer(host, state);
        if (!ours) {
            throw option.illegal("copying to host " + Names.brief(host)
                    + " is not supported; for a file with a colon in its name, begin with ./");
        }
        return resolve(option, pattern, home);
    }

    private String resolve(Setting option, PathPattern pattern, String base) {
        String path = pattern.expand(variables, indices != null);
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
            throw PathPattern.tooLong(option);
        }
    }

    private void checkWritable(Setting option, String path, Caller.FileFacts file, boolean makesDirectories) {
        checkLength(option, path);
        if (OWN_STREAM.matcher(path).matches()) {
            throw option.illegal(context.advise(Advice.NO_OWN_STREAMS));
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
        while (makesDirectories && inspect(directory).kind() == Caller.FileKind.MISSING) {
            directory = directory.substring(0, Math.max(1, directory.lastIndexOf('/')));
        }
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
    Caller.FileFacts inspect(String template) {
        String path = ofFirstTask(template);
        return path.indexOf('\0') >= 0
                ? Caller.FileFacts.only(Caller.FileKind.MISSING)
                : seen.computeIfAbsent(path, caller::inspect);
    }

    private String ofFirstTask(String template) {
        return indices == null
                ? template
                : Output.fill(
                        template, Output.INDEX, indices.lowest(1).getFirst().toString());
    }

    private int bytes(String template) {
        JobId id = indices == null
                ? LONG_ID
                : LONG_ID.task(indices.runs().getLast().last());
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
        String path = ofFirstTask(template).replace(Output.JOB_ID, "$PBS_JOBID").replace(Output.HOST, "$HOSTNAME");
        return Names.brief(Output.fill(Output.fill(path, Output.JOB_NUMBER, "$JOB_ID"), Output.OWN_NUMBER, "$JOB_ID"));
    }
}
