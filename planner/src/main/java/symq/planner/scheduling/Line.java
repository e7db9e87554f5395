package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.model.State;
import symq.model.job.Job;

/**
 * The front of the queue.
 *
 * @param jobs those whose time has come, in the order that they are served
 * @param nextArrival when a job's {@code -a} time next adds to them
 */
record Line(List<Job> jobs, @Nullable Instant nextArrival) {
    /** How many jobs one plan looks at, so that its cost does not grow with the queue. */
    static final int DEPTH = 10_000;

    static Line of(State state, Instant now) {
        List<Job> due = new ArrayList<>();
        Instant next = null;
        boolean prioritised = false;
        for (Job job : state.linesByUser().stream()
                .flatMap(line -> line.stream().limit(DEPTH))
                .sorted(Comparator.comparing(Job::id))
                .flatMap(job -> state.startable(job, 1000).stream())
                .toList()) {
            Instant notBefore = job.spec().notBefore();
            if (notBefore != null && notBefore.isAfter(now)) {
                next = next == null || notBefore.isBefore(next) ? notBefore : next;
                continue;
            }
            due.add(job);
            prioritised |= job.spec().priority() != 0;
            if (due.size() == DEPTH) {
                break;
            }
        }
        return new Line(prioritised ? byOwnPriority(due) : due, next);
    }

    /** Each user keeps the same places in the line, and fills them by priority. */
    private static List<Job> byOwnPriority(List<Job> submitted) {
        Map<Integer, Deque<Job>> byUser = submitted.stream()
                .sorted(Comparator.comparingInt(job -> -job.spec().priority()))
                .collect(Collectors.groupingBy(job -> job.owner().uid(), Collectors.toCollection(ArrayDeque::new)));
        List<Job> ordered = new ArrayList<>(submitted.size());
        for (Job place : submitted) {
            ordered.add(requireNonNull(byUser.get(place.owner().uid())).remove());
        }
        return ordered;
    }
}
