package symq.cli.waiting;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.status.Silence;
import symq.model.Position;
import symq.model.State;
import symq.model.job.JobId;

/** Tells whoever waits for jobs that a host of theirs is silent, once for each silence. */
final class SilenceWatch {
    private final Caller caller;
    private final Predicate<JobId> awaited;
    private Set<String> told = Set.of();
    private @Nullable Position seen;

    SilenceWatch(Caller caller, Predicate<JobId> awaited) {
        this.caller = caller;
        this.awaited = awaited;
    }

    /** The lines that are due by this state. */
    List<String> news(State state) {
        if (state.position().equals(seen)) {
            return List.of();
        }
        Map<String, String> notes = Silence.notes(state, awaited, caller);
        List<String> news = notes.entrySet().stream()
                .filter(note -> !told.contains(note.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        told = notes.keySet();
        seen = state.position();
        return news;
    }
}
