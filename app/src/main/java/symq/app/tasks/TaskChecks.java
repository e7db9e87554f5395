package symq.app.tasks;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.handler.shepherd.ScratchDisk;
import symq.model.Limits;
import symq.model.text.OsText;

/** What every command that starts tasks does alike. Each method may throw a {@link Failure}. */
public final class TaskChecks {
    private TaskChecks() {}

    /** The caller's; null if that is the {@code TMPDIR} that the handler made, since each host has its own. */
    public static @Nullable String directory(Caller caller) {
        String directory = caller.directory().orElseThrow(() -> RunningJob.refusal("the current directory is gone"));
        String besideNodeFile = caller.variable("PBS_NODEFILE").orElse("").replaceFirst("[^/]*$", "tmp");
        boolean isScratch = directory.equals(caller.variable("TMPDIR").orElse(""))
                && (directory.equals(besideNodeFile) || ScratchDisk.holds(directory));
        return isScratch ? null : directory;
    }

    public static void requireFits(List<String> words, Map<String, String> variables) {
        long size = Stream.of(words, variables.keySet(), variables.values())
                .flatMap(Collection::stream)
                .mapToLong(text -> OsText.encode(text).length + 1L)
                .sum();
        if (size > Limits.ENVIRONMENT_BYTES) {
            throw RunningJob.refusal("a task's arguments and variables may take %d bytes, not %d"
                    .formatted(Limits.ENVIRONMENT_BYTES, size));
        }
    }
}
