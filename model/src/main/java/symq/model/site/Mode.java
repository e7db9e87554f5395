package symq.model.site;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A {@code [mode.NAME]} table.
 *
 * @param fields the only fields that jobs may use; empty for all
 * @param closed whether no job starts
 * @param overrun whether a job that starts in it may run on into a mode that would not admit it
 * @param vacate whether jobs that can give way, and that it would not admit, do so by the time that it begins
 */
public record Mode(
        String name,
        @Nullable Policy policy,
        int priority,
        List<String> fields,
        boolean closed,
        boolean overrun,
        JobLimits perJob,
        RunLimits perUser,
        boolean vacate) {

    /** What holds when no rule matches, unless the site file has a mode of this name. */
    public static final Mode DEFAULT =
            new Mode("default", null, 0, List.of(), false, false, JobLimits.NONE, RunLimits.NONE, false);
}
