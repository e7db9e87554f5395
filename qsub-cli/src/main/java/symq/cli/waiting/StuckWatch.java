package symq.cli.waiting;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import symq.cli.status.job.Comment;
import symq.model.JobId;
import symq.model.Position;
import symq.model.state.State;

/** Tells whoever waits for jobs, once for each, that one of them has come to need a person. */
final class StuckWatch {
    private static final int MOST_NAMED = 5;

    private final Set<JobId> told = new HashSet<>();
    private @Nullable Position seen;

    /** The lines that are due by this state. */
    List<String> news(State state, Collection<JobId> awaited) {
        if (state.position().equals(seen) || told.size() >= MOST_NAMED) {
            return List.of();
        }
        seen = state.position();
        var lines = new ArrayList<String>();
        for (JobId id : awaited) {
            Optional<String> need = state.job(id).flatMap(job -> Comment.needOfPerson(job, state));
            if (need.isPresent() && told.size() < MOST_NAMED && told.add(id)) {
                lines.add("job " + id.on(state.site().name()) + " " + need.get());
            }
        }
        return lines;
    }
}
