package symq.cli.submit;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import symq.cli.Caller;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Settings;
import symq.cli.option.JobPaths;
import symq.cli.option.OptionValues;
import symq.cli.resource.ResourceList;
import symq.cli.wording.Refusals;
import symq.model.Limits;
import symq.model.job.Component;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.payload.Payload;
import symq.model.request.Refusal;
import symq.model.state.State;
import symq.model.text.Names;
import symq.model.text.OsText;
import symq.runfile.SourceException;
import symq.runfile.application.ApplicationFile;

/** {@code qsub app.xml}: an array whose tasks are the components. */
final class ApplicationWork implements WorkKind {
    private static final List<String> RESOURCES = List.of("walltime", "cput", "pmem", "vmem");
    private static final List<String> NOT_FOR_APPLICATIONS = List.of("-J", "-t", "--cron", "-S", "-F", "--mpi");

    private final Caller caller;
    private final ApplicationFile file;

    private ApplicationWork(Caller caller, ApplicationFile file) {
        this.caller = caller;
        this.file = file;
    }

    static Work read(Caller caller, Arguments arguments, Consumer<String> warn) {
        List<String> operands = arguments.operands();
        if (operands.size() > 1) {
            throw Failure.usage("'" + Names.brief(operands.get(1)) + "' follows the application, which must come last");
        }
        Settings settings = Settings.of(List.of(), arguments);
        refuseOptions(settings, warn);
        String path = operands.getFirst();
        ApplicationFile file;
        try {
            file = ApplicationFile.parse(path, caller.read(path, 0, Limits.APPLICATION_BYTES + 1));
        } catch (IOException unreadable) {
            throw new Failure(
                    Failure.GENERAL, "application file " + Names.brief(path) + ": " + unreadable.getMessage());
        }
        String name = OptionValues.nameAfter(
                file.name().map(given -> given.replace('/', '_')).orElse(path));
        return new Work(new Payload.Components(file.commands()), name, settings, new ApplicationWork(caller, file));
    }

    @Override
    public JobSpec apply(JobSpec spec, State state) {
        Output shared = spec.output();
        var output = new Output(
                ofEach(shared.stdout(), state), ofEach(shared.stderr(), state), shared.join(), shared.umask());
        return spec.withOutput(output).withKind(file.application());
    }

    @Override
    public Payload locate(Caller caller, Payload payload) {
        List<String> commands = new ComponentCommands(caller, new Programs(caller, payload), file).checked();
        return payload.with(new Payload.Components(commands));
    }

    @Override
    public Optional<SourceException> explain(Refusal refusal) {
        return Optional.ofNullable(refusal.job())
                .filter(id -> id.number() == 0 && id.isTask())
                .map(id -> file.faultOf(id.index(), Refusals.detail(refusal)));
    }

    private static void refuseOptions(Settings settings, Consumer<String> warn) {
        for (String option : NOT_FOR_APPLICATIONS) {
            if (settings.has(option)) {
                throw new Failure(Failure.USAGE, option + " does not go with an application; leave it out");
            }
        }
        if (settings.has("--follow")) {
            throw new Failure(Failure.USAGE, "--follow cannot show an application's many files; use -W block=true");
        }
        for (Setting resource : ResourceList.ofJob(settings.all("-l"), warn).all()) {
            if (!RESOURCES.contains(resource.name())) {
                throw resource.illegalItem("an application's components say what they need; -l may give only "
                        + String.join(", ", RESOURCES));
            }
        }
    }

    /** Components that shared a file would overwrite each other's output. */
    private String ofEach(String path, State state) {
        if (path.contains(Output.JOB_ID) || caller.inspect(onDisk(path, state)).kind() == Caller.FileKind.SPECIAL) {
            return path;
        }
        for (Component component : file.application().components()) {
            String own = onDisk(path, state) + "." + component.name();
            if (OsText.encode(own.substring(own.lastIndexOf('/') + 1)).length > JobPaths.FILE_NAME_BYTES) {
                throw new Failure(
                        Failure.GENERAL,
                        "the name of component %s's output file is over the limit of %d bytes; give a shorter -N, -o or -e"
                                .formatted(component.name(), JobPaths.FILE_NAME_BYTES));
            }
        }
        return path + "." + Output.INDEX;
    }

    private static String onDisk(String path, State state) {
        return Output.expand(path, JobPaths.LONG_ID, state.site().name());
    }
}
