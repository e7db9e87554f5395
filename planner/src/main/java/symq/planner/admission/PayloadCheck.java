package symq.planner.admission;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.job.Application;
import symq.model.job.JobSpec;
import symq.model.payload.Payload;
import symq.model.request.Attribute;
import symq.model.request.Reason;
import symq.model.resource.Ranks;
import symq.model.staging.Staging;

/** The bounds of a job's private part that handlers rely on. A request file need not come from a front end. */
final class PayloadCheck {
    /** Room for what a launch key adds to variables and arguments that are themselves within the limit. */
    private static final int ENVIRONMENT_CHARS = 2 * Limits.ENVIRONMENT_BYTES;

    private PayloadCheck() {}

    static List<Reason> of(JobSpec spec, Payload payload) {
        Stream<String> variables =
                payload.variables().entrySet().stream().map(each -> each.getKey() + "=" + each.getValue());
        return Stream.of(
                        Map.entry(Attribute.PROGRAM, isSound(spec, payload.program())),
                        Map.entry(Attribute.DIRECTORY, SpecCheck.isText(payload.directory(), Limits.PATH_BYTES)),
                        Map.entry(Attribute.VARIABLES, fit(variables.toList())),
                        Map.entry(Attribute.STAGING, isSound(payload.staging())),
                        Map.entry(Attribute.SCRIPT_PATH, fit(payload.sources())),
                        Map.entry(
                                Attribute.PROCESS_LIMITS,
                                payload.limits() == null || payload.limits().isSound()))
                .filter(sound -> !sound.getValue())
                .<Reason>map(unsound -> new Reason.OutOfRange(unsound.getKey()))
                .toList();
    }

    private static boolean isSound(JobSpec spec, Payload.Program program) {
        Ranks ranks = spec.resources().ranks();

        return switch (program) {
            case Payload.Script script ->
                script.text().length() <= Limits.SCRIPT_BYTES
                        && SpecCheck.isText(script.shell(), Limits.PATH_BYTES)
                        && fit(script.arguments())
                        && fit(script.wrapper());
            case Payload.Command(var words) -> !words.isEmpty() && fit(words);
            case Payload.Processes processes ->
                ranks != null
                        && ranks.lines().size() == processes.lines().size()
                        && fit(processes.wrapper())
                        && processes.lines().stream()
                                .allMatch(line -> fit(List.of(line.program())) && fit(line.arguments()));
            case Payload.Components(var commands) ->
                spec.kind() instanceof Application application
                        && application.components().size() == commands.size()
                        && commands.stream().allMatch(command -> fit(List.of(command)));
        };
    }

    private static boolean isSound(@Nullable Staging staging) {
        return staging == null
                || (Stream.of(staging.in(), staging.out(), staging.localHosts())
                                .allMatch(texts -> texts.size() <= Staging.MOST_TRANSFERS && fit(texts))
                        && SpecCheck.isText(staging.directory(), Limits.PATH_BYTES));
    }

    /** Whether a program could be started with them. */
    private static boolean fit(List<String> words) {
        return words.stream().mapToLong(word -> word.length() + 1L).sum() <= ENVIRONMENT_CHARS
                && words.stream().allMatch(word -> word.indexOf(0) < 0);
    }
}
