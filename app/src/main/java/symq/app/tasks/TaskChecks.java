package symq.app.tasks;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.handler.shepherd.ScratchDisk;
import symq.model.AttemptId;
import symq.model.Limits;
import symq.model.state.State;
import symq.model.text.OsText;
import symq.spool.Spool;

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

    /** The words by which a relay learns from a host's orders that the attempt, live in this state, is over. */
    public static List<String> ordersWords(Spool spool, State state, AttemptId attempt, String host) {
        return List.of(
                "orders=" + spool.hostFiles().ordersDirectory(host),
                "attempt=\"attempt\":\"" + attempt + '"',
                "orders_after=" + state.position().number());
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
