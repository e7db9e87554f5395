package symq.cli.request;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.cli.option.Advice;
import symq.cli.option.OptionContext;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.job.Application;
import symq.model.job.Component;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.payload.Payload;
import symq.model.staging.Staging;
import symq.model.staging.Storage;
import symq.model.text.Names;

/** The files that a job is made from or is known to read. Its output must be none of them, under any name. */
final class InputFiles {
    /** Each look is a round trip. Of a command's later words, only those that end as the output's name are tried. */
    private static final int WORDS_TRIED = 64;

    private static final Pattern SHELL_PUNCTUATION = Pattern.compile("[\\s'\";|&<>()]+");
    /** In {@code prog --log run.log} the file is the program's to write. */
    private static final Pattern NAMES_AN_OUTPUT = Pattern.compile("--?(o|out|output|log)([-_]?file)?");

    /** Within one word, as in {@code dd if=data} and {@code sh -c 'sort <data'}. */
    private static final Pattern INNER_PATH = Pattern.compile("(?:^-*+([\\w-]+)=|<\\s*)([^\\s'\";|&<>()]+)");

    private record Input(String role, String path) {}

    private final Function<String, Caller.FileFacts> look;
    private final JobSpec spec;
    private final Payload payload;
    private final OptionContext context;
    private final Map<String, Caller.FileFacts> seen = new HashMap<>();

    InputFiles(Function<String, Caller.FileFacts> look, JobSpec spec, Payload payload, OptionContext context) {
        this.look = look;
        this.spec = spec;
        this.payload = payload;
        this.context = context;
    }

    /** @throws Failure if either stream would go into one of them */
    void refuseAsOutput(Output output) {
        List<String> indices = spec.kind() instanceof Application application
                ? application.components().stream().map(Component::name).toList()
                : List.of(Integer.toString(firstJob().index()));
        for (String index : indices) {
            refuse(Output.fill(output.stdoutTarget(), Output.INDEX, index));
            refuse(Output.fill(output.stderrTarget(), Output.INDEX, index));
        }
    }

    private void refuse(String output) {
        // A name with the job's id in it is new, and an empty file has nothing to lose.
        if (Output.beside(output).isEmpty()) {
            return;
        }
        Caller.FileFacts target = inspect(output);
        if (target.kind() != Caller.FileKind.REGULAR || target.size() == 0) {
            return;
        }
        for (Input input : inputs(output.substring(output.lastIndexOf('/') + 1))) {
            if (input.path().length() < Limits.PATH_BYTES && target.isSameFile(inspect(input.path()))) {
                throw new Failure(
                        Failure.GENERAL,
                        "output file %s is also %s, which the output would ruin; name another with %s or %s"
                                .formatted(
                                        Names.brief(output),
                                        input.role(),
                                        context.advise(Advice.STDOUT_OPTION),
                                        context.advise(Advice.STDERR_OPTION)));
            }
        }
    }

    private List<Input> inputs(String outputName) {
        var inputs = new ArrayList<Input>();
        payload.sources().forEach(path -> inputs.add(new Input("a file that the job is submitted from", path)));
        for (List<String> words : commands()) {
            IntStream.range(0, words.size())
                    .filter(at -> at < WORDS_TRIED || words.get(at).endsWith(outputName))
                    .filter(at -> at == 0
                            || !NAMES_AN_OUTPUT.matcher(words.get(at - 1)).matches())
                    .mapToObj(words::get)
                    .flatMap(word -> Stream.concat(Stream.of(word), innerPaths(word)))
                    .forEach(word -> inputs.add(new Input(role(word), fromStart(word))));
            words.stream()
                    .limit(1)
                    .flatMap(program -> onPath(program).map(path -> new Input(role(program), path)))
                    .forEach(inputs::add);
        }
        String stdin = spec.output().stdin();
        if (stdin != null) {
            inputs.add(new Input(
                    "the job's input",
                    Output.fill(stdin, Output.INDEX, "" + firstJob().index())));
        }
        stagedIn().forEach(path -> inputs.add(new Input("a file that the job stages in", path)));
        return inputs;
    }

    private static Stream<String> innerPaths(String word) {
        return INNER_PATH
                .matcher(word)
                .results()
                .filter(found -> found.group(1) == null
                        || !NAMES_AN_OUTPUT.matcher("-" + found.group(1)).matches())
                .map(found -> found.group(2))
                .limit(WORDS_TRIED);
    }

    private static String role(String word) {
        return Names.brief(word) + " in the job's command";
    }

    private List<List<String>> commands() {
        return switch (payload.program()) {
            case Payload.Command command -> List.of(command.words());
            case Payload.Script script ->
                // One that came from no file is a line for the shell.
                List.of(payload.sources().isEmpty() ? shellWords(script.text()) : script.arguments());
            case Payload.Components components ->
                components.commands().stream().map(InputFiles::shellWords).toList();
            case Payload.Processes processes ->
                processes.lines().stream()
                        .map(line -> Stream.concat(Stream.of(line.program()), line.arguments().stream())
                                .toList())
                        .toList();
        };
    }

    private static List<String> shellWords(String line) {
        return SHELL_PUNCTUATION.splitAsStream(line).toList();
    }

    private Stream<String> onPath(String program) {
        String path = payload.variables().get("PATH");
        return path == null || program.contains("/")
                ? Stream.empty()
                : Stream.of(path.split(":", -1))
                        .filter(entry -> !entry.isEmpty())
                        .map(entry -> fromStart(entry + "/" + program));
    }

    private Stream<String> stagedIn() {
        Staging staging = payload.staging();
        if (staging == null) {
            return Stream.empty();
        }
        return staging.in().stream()
                .map(text ->
                        Staging.ofJob(text, firstJob(), context.state().site().name()))
                .map(text -> staging.read(text, Staging.Direction.IN).storage())
                .flatMap(storage -> storage instanceof Storage.Local(String path) ? Stream.of(path) : Stream.empty());
    }

    /** An array's first task stands for all. */
    private JobId firstJob() {
        return spec.kind() instanceof JobKind.Parent array
                ? JobPaths.LONG_ID.task(array.indices().lowest(1).getFirst())
                : JobPaths.LONG_ID;
    }

    private String fromStart(String path) {
        String home = payload.variables().getOrDefault("PBS_O_HOME", "");
        return path.startsWith("/") ? path : requireNonNullElse(payload.directory(), home) + "/" + path;
    }

    private Caller.FileFacts inspect(String path) {
        return seen.computeIfAbsent(path, look);
    }
}
