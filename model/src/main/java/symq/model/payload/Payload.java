package symq.model.payload;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Ranks;
import symq.model.staging.Staging;

/**
 * The private part of a submission. It never enters the ledger, orders or logs. Strings are {@code OsText}.
 *
 * @param directory where the job starts; null for its owner's home
 * @param variables those that its submitter passes on, and those that describe where it was submitted
 * @param submitArguments as typed, to be shown
 * @param staging null if no file is staged
 * @param sources absolute paths of the files that the job was made from, such as its script
 * @param limits its submitter's; null for those of the host that runs it
 */
public record Payload(
        Program program,
        @Nullable String directory,
        Map<String, String> variables,
        List<String> submitArguments,
        @Nullable Staging staging,
        List<String> sources,
        @Nullable ProcessLimits limits) {

    /** Made from no file, and with the host's limits. */
    public Payload(
            Program program,
            @Nullable String directory,
            Map<String, String> variables,
            List<String> submitArguments,
            @Nullable Staging staging) {
        this(program, directory, variables, submitArguments, staging, List.of(), null);
    }

    public sealed interface Program {}

    /**
     * @param text with line ends and any byte order mark already tidied
     * @param shell null for the owner's own
     * @param wrapper a launch key's, which goes in front of the interpreter
     *
     */
    public record Script(String text, @Nullable String shell, List<String> arguments, List<String> wrapper)
            implements Program {}

    /** Run with no shell. */
    public record Command(List<String> words) implements Program {}

    /**
     * A run file.
     *
     * @param lines one for each of the job's {@link Ranks#lines}
     * @param wrapper a launch key's, which goes in front of each program
     * @param mpi whether they are one MPI program
     */
    public record Processes(List<Line> lines, List<String> wrapper, boolean mpi) implements Program {
        /** @param program an absolute path, or a name to find on each host's {@code PATH} */
        public record Line(String program, List<String> arguments) {}
    }

    /** An application: a line for {@code /bin/sh} for each component, by index. */
    public record Components(List<String> commands) implements Program {}

    public Payload with(Program other) {
        return new Payload(other, directory, variables, submitArguments, staging, sources, limits);
    }

    public Payload withSources(List<String> files) {
        return new Payload(program, directory, variables, submitArguments, staging, files, limits);
    }

    public Payload withLimits(@Nullable ProcessLimits own) {
        return new Payload(program, directory, variables, submitArguments, staging, sources, own);
    }
}
