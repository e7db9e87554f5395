package symq.cli.submit;

import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.cli.command.Zones;
import symq.cli.dialect.Translation;
import symq.model.Limits;
import symq.model.State;
import symq.model.job.Dialect;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.Payload;
import symq.model.job.Resources;
import symq.model.request.Refusal;
import symq.model.text.OsText;
import symq.model.text.Sizes;

/** A job that has passed every check that {@code qsub} can make by itself. */
record Submission(
        JobSpec spec,
        Payload payload,
        Settings settings,
        ResourceList resources,
        boolean block,
        String siteName,
        Shape shape) {
    /** Linux's limit on one argument or variable. */
    private static final int LONGEST_STRING_BYTES = 128 << 10;

    static Submission of(Caller caller, Cluster cluster, Work written, Consumer<String> warn) {
        State state = cluster.state();
        Work typed = inPbsTerms(written, caller, state, cluster.now(), warn);
        Optional<LaunchOption> launch = LaunchOption.of(typed.settings(), state.site());
        Work work = launch.map(option -> option.applyTo(typed)).orElse(typed);
        Settings settings = work.settings();
        if (!(work.program() instanceof Payload.Processes)) {
            RunFileWork.refuseItsOptions(settings);
        }
        settings.last("-u").ifPresent(option -> OptionValues.checkOwner(option, caller.user()));
        String name = settings.last("-N").map(OptionValues::name).orElse(work.defaultName());
        OptionValues.Extras extras = OptionValues.extras(settings.all("-W"));
        Output.Join join = settings.last("-j").map(OptionValues::join).orElse(Output.Join.NONE);
        ResourceList list = ResourceList.ofJob(settings.all("-l"), warn);
        Resources asked = work.shape().resources(list, warn);
        Resources resources = launch.map(option -> option.applyTo(asked)).orElse(asked);

        CronOption.zoneWarning(settings, state.site(), caller).ifPresent(warn);
        var origin = new JobSpec.Origin(cluster.host(), caller.directory().orElseThrow(Submission::noDirectory));
        Optional<String> queue = settings.last("-q").flatMap(option -> queue(option, state, caller));
        ArrayOptions array = ArrayOptions.of(settings, extras.mostTasks()).orElse(null);
        var paths = new JobPaths(
                caller,
                state,
                origin,
                name,
                queue.orElseGet(() -> state.site().defaultQueue().name()),
                array);
        var spec = new JobSpec(
                name,
                queue.orElse(null),
                resources,
                paths.output(settings, join, extras.umask()),
                origin,
                OptionValues.labels(settings),
                settings.last("-p").map(OptionValues::priority).orElse(0),
                settings.last("-r").map(OptionValues::rerunnable).orElse(true),
                settings.last("-a")
                        .map(option -> startTime(option, caller, cluster.now()))
                        .orElse(null),
                null,
                array == null ? null : array.spec(),
                DependOption.read(extras.depend(), cluster));
        String directory =
                settings.last("-d").map(paths::startDirectory).orElse(work.isScript() ? null : origin.directory());
        Map<String, String> keyed =
                new LinkedHashMap<>(launch.map(option -> option.key().env()).orElse(Map.of()));
        keyed.putAll(
                Translation.variables(settings.dialect(), written.settings().inOrder(), spec.array()));
        settings.last("-w").ifPresent(option -> keyed.put("PBS_O_WORKDIR", paths.startDirectory(option)));
        var payload = new Payload(
                work.program(), directory, variables(caller, work, origin, keyed, warn), caller.arguments(), null);
        payload = extras.stage().addTo(payload, origin, caller.machine());
        return new Submission(
                work.shape().apply(spec.withCron(CronOption.read(settings, extras)), state),
                payload,
                settings,
                list,
                extras.block(),
                state.site().name(),
                work.shape());
    }

    private static Work inPbsTerms(Work work, Caller caller, State state, Instant now, Consumer<String> warn) {
        var translation = new Translation(
                state,
                caller.user(),
                caller.umask(),
                work.defaultName(),
                option -> now.atZone(zone(option, caller)),
                warn);
        Dialect dialect = work.settings().dialect();
        var settings = new Settings(translation.toPbs(dialect, work.settings().inOrder()), dialect);
        return new Work(work.program(), work.defaultName(), settings, work.shape());
    }

    static Failure noDirectory() {
        return new Failure(Failure.GENERAL, "the current directory has been deleted; change to another");
    }

    /** From {@code queue}, {@code queue@server} or {@code @server}. Whether the queue exists is the cluster's to say. */
    private static Optional<String> queue(Setting option, State state, Caller caller) {
        String value = option.value().strip();
        if (value.isEmpty() || value.length() > Limits.LABEL_CHARS) {
            throw option.illegal("expected a queue's name");
        }
        int at = value.indexOf('@');
        String server = at < 0 ? "" : value.substring(at + 1);
        if (!server.isEmpty() && !JobLookup.isServer(server, state) && !server.equals(caller.machine())) {
            throw option.refuse(
                    Refusal.Code.UNKNOWN_QUEUE,
                    value + "; this site is " + state.site().name() + ", not " + server);
        }
        return Optional.of(at < 0 ? value : value.substring(0, at)).filter(queue -> !queue.isEmpty());
    }

    static Instant startTime(Setting option, Caller caller, Instant now) {
        return StartTime.parse(option, now.atZone(zone(option, caller)));
    }

    private static ZoneId zone(Setting option, Caller caller) {
        return Zones.of(caller)
                .orElseThrow(() -> option.illegal("TZ names no known time zone; set it to one such as Europe/Paris"));
    }

    private static Map<String, String> variables(
            Caller caller, Work work, JobSpec.Origin origin, Map<String, String> keyed, Consumer<String> warn) {
        Map<String, String> variables = Variables.ofOrigin(caller, origin);
        if (!work.isScript() || work.settings().has("-V")) {
            variables.putAll(Variables.inherited(caller));
        }
        variables.putAll(keyed);
        variables.putAll(Variables.named(work.settings(), caller.environment(), warn));
        long bytes = work.words().stream()
                .mapToLong(word -> size("an argument", word))
                .sum();
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            bytes += size(variable.getKey(), variable.getKey() + "=" + variable.getValue());
        }
        if (bytes > Limits.ENVIRONMENT_BYTES) {
            throw new Failure(
                    Failure.GENERAL,
                    "cannot send environment with the job: its variables and arguments take " + bytes
                            + " bytes; the limit is " + Sizes.format(Limits.ENVIRONMENT_BYTES));
        }
        return variables;
    }

    private static int size(String what, String text) {
        int bytes = OsText.encode(text).length + 1;
        if (bytes > LONGEST_STRING_BYTES) {
            throw new Failure(
                    Failure.GENERAL,
                    "cannot send environment with the job: " + Failure.brief(what) + " takes " + bytes
                            + " bytes; the limit for one is " + Sizes.format(LONGEST_STRING_BYTES));
        }
        return bytes;
    }
}
