package symq.cli.submit;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.JobLookup;
import symq.cli.command.Setting;
import symq.cli.command.Settings;
import symq.cli.dialect.Translation;
import symq.cli.option.ArrayOptions;
import symq.cli.option.CronOption;
import symq.cli.option.DependOption;
import symq.cli.option.Extras;
import symq.cli.option.JobPaths;
import symq.cli.option.OptionValues;
import symq.cli.option.StartTime;
import symq.cli.option.Variables;
import symq.cli.resource.ResourceList;
import symq.cli.wording.PbsError;
import symq.model.Limits;
import symq.model.job.Demand;
import symq.model.job.Dialect;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.payload.Payload;
import symq.model.request.Alteration;
import symq.model.resource.Resources;
import symq.model.state.State;

/** A job that has passed every check that {@code qsub} can make by itself. */
record Submission(
        JobSpec spec,
        Payload payload,
        Settings settings,
        ResourceList resources,
        JobPaths paths,
        boolean block,
        String siteName,
        WorkKind kind) {

    static Submission of(Caller caller, Cluster cluster, Work written, Consumer<String> warn) {
        State state = cluster.state();
        Work typed = inPbsTerms(written, caller, state, cluster, warn);
        Optional<LaunchOption> launch = LaunchOption.of(typed.settings(), state.site());
        Work work = launch.map(option -> option.applyTo(typed)).orElse(typed);
        Settings settings = work.settings();
        if (!(work.program() instanceof Payload.Processes)) {
            RunFileWork.refuseItsOptions(settings);
        }
        settings.last("-u").ifPresent(option -> OptionValues.checkOwner(option, caller.user()));
        String name = settings.last("-N").map(OptionValues::name).orElse(work.defaultName());
        Extras extras = Extras.of(settings.all("-W"));
        Output.Join join = settings.last("-j").map(OptionValues::join).orElse(Output.Join.NONE);
        ResourceList list = ResourceList.ofJob(settings.all("-l"), warn);
        Resources asked = work.kind().resources(list, warn);
        Resources resources = launch.map(option -> option.applyTo(asked)).orElse(asked);

        CronOption.zoneWarning(settings, state.site(), caller).ifPresent(warn);
        var origin = new JobSpec.Origin(cluster.host(), JobPaths.currentDirectory(caller));
        Optional<String> queue = settings.last("-q").flatMap(option -> queue(option, state, caller));
        ArrayOptions array = ArrayOptions.of(settings, extras.mostTasks()).orElse(null);
        var paths = new JobPaths(
                caller,
                state,
                origin,
                name,
                queue.orElseGet(() -> state.site().defaultQueue().name()),
                array);
        Output output = paths.output(settings, join, extras.umask());
        var labels = new Alteration(OptionValues.labels(settings));
        var demand = new Demand(
                queue.stream().toList(),
                resources,
                null,
                settings.last("-p").map(OptionValues::priority).orElse(0),
                settings.last("-a")
                        .map(option -> StartTime.of(option, caller, cluster.now()))
                        .orElse(null));
        JobSpec spec = labels.applyTo(JobSpec.of(name, demand, output, origin)).with(its -> {
            its.kind = array != null ? array.spec() : settings.has("-I") ? JobKind.INTERACTIVE : JobKind.SINGLE;
            its.rerunnable = settings.last("-r").map(OptionValues::rerunnable).orElse(true);
            its.depend = DependOption.read(extras.depend(), cluster);
            its.dialect = settings.dialect();
        });
        String directory =
                settings.last("-d").map(paths::startDirectory).orElse(work.isScript() ? null : origin.directory());
        Map<String, String> keyed =
                new LinkedHashMap<>(launch.map(option -> option.key().env()).orElse(Map.of()));
        keyed.putAll(Translation.variables(
                settings.dialect(), written.settings().inOrder(), array == null ? null : array.spec()));
        settings.last("-w").ifPresent(option -> keyed.put("PBS_O_WORKDIR", paths.startDirectory(option)));
        var payload = new Payload(
                work.program(), directory, variables(caller, work, origin, keyed, warn), caller.arguments(), null);
        payload = extras.stage().addTo(payload, origin, caller.machine());
        if (array != null) {
            extras.stage().checkForArray(payload);
        }
        String cron = CronOption.read(settings, extras);
        return new Submission(
                work.kind().apply(cron == null ? spec : spec.withKind(new JobKind.Recurring(cron)), state),
                payload,
                settings,
                list,
                paths,
                extras.block(),
                state.site().name(),
                work.kind());
    }

    /** Whether its output follows what its files hold already. */
    boolean appends() {
        return settings.dialect() == Dialect.GRID_ENGINE;
    }

    private static Work inPbsTerms(Work work, Caller caller, State state, Cluster cluster, Consumer<String> warn) {
        var translation = new Translation(
                state,
                cluster::finished,
                caller.user(),
                caller.umask(),
                work.defaultName(),
                option -> cluster.now().atZone(StartTime.zone(option, caller)),
                warn);
        Dialect dialect = work.settings().dialect();
        var settings = new Settings(translation.toPbs(dialect, work.settings().inOrder()), dialect);
        return new Work(work.program(), work.defaultName(), settings, work.kind());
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
                    PbsError.UNKNOWN_QUEUE,
                    value + "; this site is " + state.site().name() + ", not " + server);
        }
        return Optional.of(at < 0 ? value : value.substring(0, at)).filter(queue -> !queue.isEmpty());
    }

    private static Map<String, String> variables(
            Caller caller, Work work, JobSpec.Origin origin, Map<String, String> keyed, Consumer<String> warn) {
        Map<String, String> variables = Variables.ofOrigin(caller, origin);
        if (!work.isScript() || work.settings().has("-V")) {
            variables.putAll(Variables.inherited(caller));
        }
        variables.putAll(keyed);
        variables.putAll(Variables.named(work.settings(), caller.environment(), warn));
        Variables.checkSize(variables, work.words());
        return variables;
    }
}
