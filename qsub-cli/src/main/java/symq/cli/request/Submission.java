package symq.cli.request;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Problems;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.resource.ChunkMemory;
import symq.model.job.ArraySpec;
import symq.model.job.Demand;
import symq.model.job.Dialect;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.payload.Payload;
import symq.model.payload.ProcessLimits;
import symq.model.request.Alteration;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.site.LaunchKey;
import symq.model.staging.Staging;
import symq.planner.admission.Admission;

/** A new job that has passed every check that a command can make by itself. */
public record Submission(JobSpec spec, boolean held, Payload payload) {
    /**
     * @param own the limits that the job inherits from its submitter, if any
     * @throws Failure with all of the context's problems, and then with all that the site has against the rest of the job
     */
    public static Submission of(
            JobOptions options, Workload work, Optional<ProcessLimits> own, Cluster cluster, OptionContext context) {
        Problems problems = context.problems();
        var origin = new JobSpec.Origin(cluster.host(), JobPaths.currentDirectory(context.caller()));
        problems.check(() -> QosQueue.applyTo(options, context.state()));
        options.launchKey
                .sound()
                .map(LaunchKey::queue)
                .ifPresent(queue ->
                        options.queues.setIfAbsent(options.launchKey.from().orElseThrow(), List.of(queue)));
        Integer sitesUmask = context.state().site().settings().safeguards().umask();
        // A Slurm job has its submitter's, which is a choice already.
        if (sitesUmask != null && options.dialect != Dialect.SLURM) {
            options.umask.byDefault(sitesUmask);
        }
        var blank =
                JobSpec.of(work.defaultName(), Demand.DEFAULT, new Output("/", "/", Output.Join.NONE, 0077), origin);
        JobSpec plain = new Alteration(options.changes()).applyTo(blank).with(its -> {
            its.kind = kind(options);
            its.dialect = options.dialect;
            its.checksMessages = options.checksMessages.isGiven()
                    || options.launchKey
                            .sound()
                            .filter(LaunchKey::checksMessages)
                            .isPresent();
        });
        var paths = new JobPaths(
                context,
                plain,
                origin,
                options.array.sound().filter(ArraySpec::knownByTasks).isPresent());
        JobSpec placed = plain.with(its -> {
            its.output = paths.output(options);
            its.depend = Dependencies.of(options, plain.name(), cluster, context);
        });
        JobSpec spec = problems.attempt(() -> work.complete(sized(placed, options, work, context), context.state()))
                .orElse(placed);
        Optional<Payload> payload = problems.attempt(() -> payload(spec, options, work, paths, context));
        payload.ifPresent(made -> problems.check(
                () -> new InputFiles(paths::inspect, spec, made, context).refuseAsOutput(spec.output())));
        if (problems.any()) {
            // With another queue than was meant, or before there are hosts, they would mislead.
            if (!options.queues.isWrong() && !context.state().machine().hosts().isEmpty()) {
                Admission.objections(context.state(), context.caller().user(), spec)
                        .forEach(refusal -> problems.add(RefusedLines.explain(refusal, options, work)));
            }
            throw problems.failure();
        }
        Payload whole = payload.orElseThrow();
        return new Submission(
                spec.with(its -> its.origin = its.origin.startingIn(whole.directory())),
                options.holds.isGiven(),
                whole.withLimits(limits(own, options)));
    }

    private static JobKind kind(JobOptions options) {
        ArraySpec array = options.array.sound().orElse(null);
        if (array != null) {
            // As with any option, the command line beats a directive.
            boolean wins = array.most() == null
                    || options.mostRunning
                            .from()
                            .filter(option -> !option.source().isDirective())
                            .isPresent();
            return options.mostRunning
                    .sound()
                    .filter(_ -> wins)
                    .map(array::withMost)
                    .orElse(array);
        }
        return options.cron
                .sound()
                .<JobKind>map(JobKind.Recurring::new)
                .orElse(options.interactive.isGiven() ? JobKind.INTERACTIVE : JobKind.SINGLE);
    }

    /** Whatever the user said beats a launch key. */
    private static JobSpec sized(JobSpec spec, JobOptions options, Workload work, OptionContext context) {
        Resources asked = spec.resources().withSize(work.size(options.resources, context));
        LaunchKey key = options.launchKey.sound().orElse(null);
        if (key == null) {
            return spec.withResources(asked);
        }
        Long each = key.memoryBytes();
        List<Chunk> chunks = each == null || asked.memoryBytes() > 0
                ? asked.chunks()
                : ChunkMemory.orPerProcessor(each, asked.chunks());
        return spec.withResources(asked.withChunks(chunks).confinedTo(key.confine(asked.confinement())));
    }

    private static Payload payload(
            JobSpec spec, JobOptions options, Workload work, JobPaths paths, OptionContext context) {
        Caller caller = context.caller();
        String here = spec.origin().directory();
        // Any other work starts where it was submitted, with the whole environment, as it has no login shell.
        boolean script = work.program() instanceof Payload.Script;
        Map<String, String> variables = JobVariables.ofOrigin(caller, spec.origin());
        if (!script || options.wholeEnvironment.sound().orElse(false)) {
            variables.putAll(JobVariables.inherited(caller));
        }
        options.launchKey.sound().ifPresent(key -> variables.putAll(key.env()));
        variables.putAll(options.dialectVariables);
        context.problems()
                .check(() -> paths.directory(options.submitDirectory)
                        .ifPresent(path -> variables.put(JobVariables.SUBMIT_DIRECTORY, path)));
        options.variables.forEach((_, named) -> variables.putAll(named));
        Payload.Program program = options.launchKey
                .sound()
                .map(key -> wrapped(work.program(), key.wrapper()))
                .orElse(work.program());
        context.problems().check(() -> JobVariables.checkSize(variables, words(program)));
        Staging staging = Transfers.of(options, spec, context);
        return work.locate(new Payload(
                        program,
                        paths.directory(options.startDirectory).orElse(script ? null : here),
                        variables,
                        // Listings show them, and a transfer may hold a password.
                        staging == null
                                ? caller.arguments()
                                : caller.arguments().stream()
                                        .map(Staging::withoutSecrets)
                                        .toList(),
                        staging))
                .withSources(work.sources().stream()
                        .map(path -> path.startsWith("/") ? path : here + "/" + path)
                        .toList());
    }

    private static @Nullable ProcessLimits limits(Optional<ProcessLimits> own, JobOptions options) {
        List<ProcessLimits.Limit> asked = options.resources.processLimits();
        return asked.isEmpty()
                ? own.orElse(null)
                : new ProcessLimits(
                        own.map(ProcessLimits::limits).orElse(List.of()),
                        own.map(ProcessLimits::niceness).orElse(0),
                        asked);
    }

    private static Payload.Program wrapped(Payload.Program program, List<String> wrapper) {
        return switch (program) {
            case Payload.Script script ->
                new Payload.Script(script.text(), script.shell(), script.arguments(), wrapper);
            case Payload.Command command ->
                new Payload.Command(Stream.concat(wrapper.stream(), command.words().stream())
                        .toList());
            case Payload.Processes processes -> new Payload.Processes(processes.lines(), wrapper, processes.mpi());
            case Payload.Components _ -> program;
        };
    }

    /** Those that the program is started with. */
    private static List<String> words(Payload.Program program) {
        return switch (program) {
            case Payload.Command command -> command.words();
            case Payload.Script script -> script.arguments();
            case Payload.Components components -> components.commands();
            case Payload.Processes processes ->
                processes.lines().stream()
                        .flatMap(line -> line.arguments().stream())
                        .toList();
        };
    }
}
