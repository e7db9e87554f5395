package symq.cli.submit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.cli.command.Problems;
import symq.cli.command.Setting;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.OptionValues;
import symq.cli.option.ResourceOptions;
import symq.cli.option.Slot;
import symq.cli.request.Workload;
import symq.cli.resource.Sizing;
import symq.cli.script.ScriptFile;
import symq.cli.wording.MisfitWords;
import symq.model.job.JobSpec;
import symq.model.payload.Payload;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.resource.Misfit;
import symq.model.resource.Size;
import symq.model.state.State;
import symq.model.text.Names;
import symq.model.text.OsText;
import symq.runfile.Pragmas;
import symq.runfile.RunFile;
import symq.runfile.SourceException;

/**
 * Makes a job of a run file.
 *
 * @param written false where the user gave a program and a count, and has no line to be shown
 */
record RunFileWorkload(
        Caller caller,
        RunFile file,
        Payload.Processes program,
        String defaultName,
        List<String> sources,
        boolean written)
        implements Workload {
    /** Other tools give shell scripts the same ending. */
    static boolean looksLikeOne(String operand, byte[] content) {
        return operand.toLowerCase(Locale.ROOT).endsWith(".run") && !ScriptFile.hasShebang(content);
    }

    /** @param name of the file, for the job */
    static Workload of(RunFile file, String name, String source, JobOptions options, OptionContext context) {
        List<Payload.Processes.Line> lines =
                file.lines().stream().map(line -> command(line.words())).toList();
        return of(file, lines, name, List.of(source), options, context);
    }

    /** As the run file {@code COUNT:WORDS} would be. The words go round the parser, so any text may be one. */
    static Workload ofCopies(List<String> words, int count, JobOptions options, OptionContext context) {
        RunFile file = RunFile.parse(context.caller().command(), OsText.encode(count + ":program"));
        return of(file, List.of(command(words)), words.getFirst(), List.of(), options, context);
    }

    /** @param source none if the user wrote no file */
    private static Workload of(
            RunFile parsed,
            List<Payload.Processes.Line> lines,
            String name,
            List<String> source,
            JobOptions options,
            OptionContext context) {
        Stream.of(options.shell.from(), options.scriptArguments.from())
                .flatMap(Optional::stream)
                .forEach(given -> context.problems()
                        .add(given.refuse(
                                Failure.USAGE,
                                given.name()
                                        + " is for scripts; a run file's programs run as they are, with no shell")));
        RunFile file = parsed;
        List<String> sources = new ArrayList<>(source);
        for (Setting option : options.pragmaFiles.from()) {
            file = file.with(pragmas(context.caller(), option));
            sources.add(option.value());
        }
        return new RunFileWorkload(
                context.caller(),
                file,
                new Payload.Processes(lines, List.of(), options.mpi.isGiven()),
                OptionValues.nameAfter(name),
                sources,
                !source.isEmpty());
    }

    @Override
    public Size size(ResourceOptions options, OptionContext context) {
        int size = file.ranks().size();
        Slot.firstGiven(options.layout, options.jobWide.mpiProcesses).ifPresent(given -> {
            throw given.illegalItem(
                    "a run file gives each of its processes one processor; to choose hosts, use pins, place or host");
        });
        options.jobWide.aboutGpus().ifPresent(given -> {
            throw given.illegalItem("a run file asks for GPUs with #pragma streamap resource TASKS:G");
        });
        for (Slot<Integer> count : List.of(options.jobWide.processors, options.looseProcessors)) {
            if (count.value().orElse(size) != size) {
                throw count.from()
                        .orElseThrow()
                        .illegalItem(
                                "the run file takes one processor for each process, " + size + " in all; leave it out");
            }
        }
        return Sizing.ofProcesses(size, options, context);
    }

    @Override
    public JobSpec complete(JobSpec spec, State state) {
        return spec.withResources(spec.resources().withRanks(file.ranks()));
    }

    @Override
    public Optional<SourceException> explain(Refusal refusal) {
        Reason reason = refusal.reason() instanceof Reason.InQueue inQueue ? inQueue.reason() : refusal.reason();
        return reason instanceof Reason.DoesNotFit(Misfit misfit)
                ? file.explain(misfit, MisfitWords.problem(misfit))
                : Optional.empty();
    }

    @Override
    public Payload locate(Payload payload) {
        var programs = new Programs(caller, payload);
        var typed = (Payload.Processes) payload.program();
        var problems = new Problems();
        List<Payload.Processes.Line> lines = IntStream.range(0, typed.lines().size())
                .mapToObj(index -> {
                    Payload.Processes.Line line = typed.lines().get(index);
                    return new Payload.Processes.Line(
                            problems.attempt(() -> locate(programs, line.program(), index))
                                    .orElse(""),
                            line.arguments());
                })
                .toList();
        problems.throwIfAny();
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
