package symq.cli.submit;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import symq.cli.Caller;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Settings;
import symq.cli.option.OptionValues;
import symq.cli.resource.ResourceList;
import symq.cli.resource.ResourceRequest;
import symq.cli.script.Directives;
import symq.cli.script.ScriptFile;
import symq.cli.wording.Refusals;
import symq.model.payload.Payload;
import symq.model.request.Refusal;
import symq.model.resource.Resources;
import symq.model.text.Names;
import symq.model.text.OsText;
import symq.runfile.Pragmas;
import symq.runfile.RunFile;
import symq.runfile.SourceException;

/** Makes a job of a run file. */
final class RunFileWork implements WorkKind {
    private static final List<String> ITS_OWN_OPTIONS = List.of("--runfile", "--pragmas", "--mpi");

    private final RunFile file;

    /** False where the user gave a program and a count, and has no line to be shown. */
    private final boolean written;

    private RunFileWork(RunFile file, boolean written) {
        this.file = file;
        this.written = written;
    }

    /** Other tools give shell scripts the same ending. */
    static boolean looksLikeOne(String operand, byte[] content) {
        return operand.toLowerCase(Locale.ROOT).endsWith(".run") && !ScriptFile.hasShebang(content);
    }

    /**
     * @param name of the file, for messages and for the job
     * @throws SourceException for a fault in the file
     */
    static Work of(Caller caller, Arguments arguments, String name, byte[] content) {
        RunFile parsed = RunFile.parse(name, content);
        Settings settings =
                Settings.of(Directives.onAnyLine(parsed.text(), Directives.prefix(caller, arguments)), arguments);
        for (String option : List.of("-S", "-F")) {
            settings.last(option).ifPresent(given -> {
                throw given.refuse(
                        Failure.USAGE,
                        option + " is for scripts; a run file's programs run as they are, with no shell");
            });
        }
        RunFile file = parsed;
        for (Setting source : settings.all("--pragmas")) {
            file = file.with(pragmas(caller, source));
        }
        List<Payload.Processes.Line> lines =
                parsed.lines().stream().map(line -> command(line.words())).toList();
        return new Work(
                new Payload.Processes(lines, List.of(), settings.has("--mpi")),
                OptionValues.nameAfter(name),
                settings,
                new RunFileWork(file, true));
    }

    /** As the run file {@code COUNT:OPERANDS} would be. The words go round the parser, so any text may be one. */
    static Work ofCopies(Caller caller, Arguments arguments, int count) {
        List<String> words = arguments.operands();
        Work bare = of(caller, arguments, caller.command(), OsText.encode(count + ":program"));
        return new Work(
                new Payload.Processes(
                        List.of(command(words)), List.of(), bare.settings().has("--mpi")),
                OptionValues.nameAfter(words.getFirst()),
                bare.settings(),
                new RunFileWork(((RunFileWork) bare.kind()).file, false));
    }

    /** For work that is no run file. */
    static void refuseItsOptions(Settings settings) {
        for (String option : ITS_OWN_OPTIONS) {
            settings.last(option).ifPresent(given -> {
                throw given.refuse(
                        Failure.USAGE,
                        option + " is for run files: those named *.run that do not begin with #!, or any file after"
                                + " qsub --runfile");
            });
        }
    }

    @Override
    public Resources resources(ResourceList list, Consumer<String> warn) {
        int size = file.ranks().size();
        list.anyOf("select", "nodes", "ppn", "mpiprocs").ifPresent(given -> {
            throw given.illegalItem(
                    "a run file gives each of its processes one processor; to choose hosts, use pins, place or host");
        });
        list.anyOf("ngpus", "gpu_model").ifPresent(given -> {
            throw given.illegalItem("a run file asks for GPUs with #pragma streamap resource TASKS:G");
        });
        for (String name : List.of("ncpus", "procs")) {
            if (list.count(name, 1).orElse(size) != size) {
                throw list.get(name)
                        .orElseThrow()
                        .illegalItem(
                                "the run file takes one processor for each process, " + size + " in all; leave it out");
            }
        }
        return ResourceRequest.ofProcesses(size, list, warn).withRanks(file.ranks());
    }

    @Override
    public Optional<SourceException> explain(Refusal refusal) {
        return file.explain(Refusals.detail(refusal));
    }

    @Override
    public Payload locate(Caller caller, Payload payload) {
        var programs = new Programs(caller, payload);
        var typed = (Payload.Processes) payload.program();
        List<Payload.Processes.Line> lines = IntStream.range(0, typed.lines().size())
                .mapToObj(index -> {
                    Payload.Processes.Line line = typed.lines().get(index);
                    return new Payload.Processes.Line(locate(programs, line.program(), index), line.arguments());
                })
                .toList();
        return payload.with(new Payload.Processes(lines, typed.wrapper(), typed.mpi()));
    }

    /** The submit directory comes first. A program on the {@code PATH} keeps its bare name: hosts may differ. */
    private String locate(Programs programs, String program, int index) {
        String near = programs.fromSubmitDirectory(program);
        if (programs.isRunnable(near)) {
            return near;
        }
        boolean bare = !program.contains("/");
        if (bare && programs.find(program).isPresent()) {
            return program;
        }
        String shown = "'" + Names.brief(program) + "'";
        String problem = programs.flawOf(near)
                .map(flaw -> shown + " " + flaw)
                .orElse("there is no program " + shown + (bare ? " in this directory or on PATH" : ""));
        throw written
                ? file.fault(file.lines().get(index).placement().number(), problem)
                : new Failure(Failure.GENERAL, problem);
    }

    private static Payload.Processes.Line command(List<String> words) {
        return new Payload.Processes.Line(words.getFirst(), List.copyOf(words.subList(1, words.size())));
    }

    private static Pragmas pragmas(Caller caller, Setting option) {
        try {
            return Pragmas.ofSource(option.value(), caller.read(option.value(), 0, Pragmas.MOST_BYTES + 1));
        } catch (IOException unreadable) {
            throw option.refuse(
                    Failure.GENERAL, "--pragmas " + Names.brief(option.value()) + ": " + unreadable.getMessage());
        }
    }
}
