package symq.model.payload;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What differs in the payload of a job that is submitted again. A null part stays as it was. As private as a payload.
 *
 * @param variables are added, or replace those of the same names
 * @param unset variables that told of the old request, and would mislead the new job
 * @param limits replace those of the same names that the job asked for
 * @param memoryBytes what the job has now, if it was given anew, else 0. Lower limits that it asked for on a process's
 *     memory go, or it could not use that
 */
public record PayloadChanges(
        List<String> submitArguments,
        Map<String, String> variables,
        List<String> unset,
        @Nullable String directory,
        @Nullable String shell,
        @Nullable ScriptArguments arguments,
        List<ProcessLimits.Limit> limits,
        long memoryBytes) {
    public static final PayloadChanges NONE =
            new PayloadChanges(List.of(), Map.of(), List.of(), null, null, null, List.of(), 0);

    private static final Set<String> MEMORY_LIMITS = Set.of("as", "data", "rss");

    /** An empty list takes the old ones away, which leaving them out does not. */
    public record ScriptArguments(List<String> words) {}

    public boolean suit(Payload payload) {
        return payload.program() instanceof Payload.Script || (shell == null && arguments == null);
    }

    public Payload applyTo(Payload old) {
        var all = new LinkedHashMap<>(old.variables());
        unset.forEach(all::remove);
        all.putAll(variables);
        Payload.Program program = old.program() instanceof Payload.Script script
                ? new Payload.Script(
                        script.text(),
                        shell == null ? script.shell() : shell,
                        arguments == null ? script.arguments() : arguments.words(),
                        script.wrapper())
                : old.program();
        return new Payload(
                program,
                directory == null ? old.directory() : directory,
                all,
                submitArguments,
                old.staging(),
                old.sources(),
                applyTo(old.limits()));
    }

    private @Nullable ProcessLimits applyTo(@Nullable ProcessLimits old) {
        if (old == null) {
            return limits.isEmpty() ? null : new ProcessLimits(List.of(), 0, limits);
        }
        Stream<ProcessLimits.Limit> kept = old.asked().stream()
                .filter(limit -> limits.stream().noneMatch(given -> given.name().equals(limit.name())))
                .filter(limit -> !(MEMORY_LIMITS.contains(limit.name())
                        && limit.soft() != ProcessLimits.UNLIMITED
                        && limit.soft() < memoryBytes));
        return new ProcessLimits(
                old.limits(),
                old.niceness(),
                Stream.concat(kept, limits.stream()).toList());
    }
}
