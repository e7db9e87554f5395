package symq.cli.submit;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import symq.cli.Caller;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Problems;
import symq.cli.option.ChunkOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.OptionValues;
import symq.cli.option.ResourceOptions;
import symq.cli.option.Slot;
import symq.cli.request.JobPaths;
import symq.cli.request.Workload;
import symq.cli.resource.Sizing;
import symq.cli.wording.Refusals;
import symq.model.Limits;
import symq.model.job.Component;
import symq.model.job.Dialect;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.payload.Payload;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.resource.Size;
import symq.model.state.State;
import symq.model.text.Names;
import symq.model.text.OsText;
import symq.runfile.SourceException;
import symq.runfile.application.ApplicationFile;

/** {@code qsub app.xml}: an array whose tasks are the components. */
record ApplicationWorkload(Caller caller, ApplicationFile file, String path) implements Workload {
    private static final List<String> NOT_FOR_APPLICATIONS = List.of("-J", "-t", "--cron", "-S", "-F", "--mpi");

    static QsubInput read(Arguments arguments, OptionContext context) {
        Caller caller = context.caller();
        List<String> operands = arguments.operands();
        if (operands.size() > 1) {
            throw Failure.usage("'" + Names.brief(operands.get(1)) + "' follows the application, which must come last");
        }
        refuseOptions(arguments);
        String path = operands.getFirst();
        ApplicationFile file;
        try {
            file = ApplicationFile.parse(path, caller.read(path, 0, Limits.APPLICATION_BYTES + 1));
        } catch (IOException unreadable) {
            throw new Failure(
                    Failure.GENERAL, "application file " + Names.brief(path) + ": " + unreadable.getMessage());
        }
        return QsubInput.withoutDirectives(Dialect.PBS, _ -> new ApplicationWorkload(caller, file, path));
    }

    @Override
    public Payload.Program program() {
        return new Payload.Components(file.commands());
    }

    @Override
    public String defaultName() {
        return OptionValues.nameAfter(
                file.name().map(given -> given.replace('/', '_')).orElse(path));
    }

    @Override
    public List<String> sources() {
        return List.of(path);
    }

    @Override
    public Size size(ResourceOptions options, OptionContext context) {
        ChunkOptions each = options.jobWide;
        Slot.firstGiven(
                        options.layout,
                        options.looseProcessors,
                        options.placement,
                        each.processors,
                        each.memory,
                        each.gpus,
                        each.gpuModels,
                        each.gpuMemory,
                        each.gpuShare,
                        each.host,
                        each.mpiProcesses,
                        each.threads)
                .ifPresent(resource -> {
                    throw resource.illegalItem(
                            "an application's components say what they need; -l may give only walltime, cput, pmem, vmem,"
                                    + " features, hostlist, limits and the site's own resources");
                });
        return Sizing.of(options, context);
    }

    @Override
    public JobSpec complete(JobSpec spec, State state) {
        Output shared = spec.output();
        var output = new Output(
                ofEach(shared.stdout(), state), ofEach(shared.stderr(), state), shared.join(), shared.umask());
        return spec.withOutput(output).withKind(file.application());
    }

    @Override
    public Payload locate(Payload payload) {
        List<String> commands = new ComponentCommands(caller, new Programs(caller, payload), file).checked();
        return payload.with(new Payload.Components(commands));
    }

    @Override
    public Optional<SourceException> explain(Refusal refusal) {
        Reason reason = refusal.reason() instanceof Reason.InQueue inQueue ? inQueue.reason() : refusal.reason();
        return reason instanceof Reason.OfComponent component
                ? Optional.of(file.faultOf(component.index(), Refusals.detail(refusal)))
                : Optional.empty();
    }

    private static void refuseOptions(Arguments arguments) {
        var problems = new Problems();
        NOT_FOR_APPLICATIONS.stream()
                .filter(arguments::has)
                .forEach(option -> problems.add(
                        new Failure(Failure.USAGE, option + " does not go with an application; leave it out")));
        if (arguments.has("--follow")) {
            problems.add(
                    new Failure(Failure.USAGE, "--follow cannot show an application's many files; use -W block=true"));
        }
        if (arguments.has("--launch")) {
            problems.add(
                    new Failure(Failure.USAGE, "--launch is not for applications, whose rules choose their fields"));
        }
        problems.throwIfAny();
    }

    /** Components that shared a file would overwrite each other's output. */
    private String ofEach(String output, State state) {
        if (output.contains(Output.JOB_ID)
                || caller.inspect(onDisk(output, state)).kind() == Caller.FileKind.SPECIAL) {
            return output;
        }
        for (Component component : file.application().components()) {
            String own = onDisk(output, state) + "." + component.name();
            if (OsText.encode(own.substring(own.lastIndexOf('/') + 1)).length > JobPaths.FILE_NAME_BYTES) {
                throw new Failure(
                        Failure.GENERAL,
                        "the name of component %s's output file is over the limit of %d bytes; give a shorter -N, -o or -e"
                                .formatted(component.name(), JobPaths.FILE_NAME_BYTES));
            }
        }
        return output + "." + Output.INDEX;
    }

    private static String onDisk(String path, State state) {
        return Output.expand(path, JobPaths.LONG_ID, state.site().name());
    }
}
