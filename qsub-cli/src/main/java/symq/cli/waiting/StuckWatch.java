package symq.cli.waiting;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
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
        return awaited.stream()
                .flatMap(id -> state.job(id).stream())
                .flatMap(job -> Comment.needOfPerson(job, state)
                        .filter(_ -> told.size() < MOST_NAMED && told.add(job.id()))
                        .map(need -> "job " + job.id().on(state.site().name()) + " " + need)
                        .stream())
                .toList();
    }
}
