package symq.planner.scheduling;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import symq.model.Limits;
import symq.model.State;
import symq.model.job.Job;
import symq.planner.rules.Gates;
import symq.planner.rules.Verdict;
import symq.planner.rules.Wait;

/**
 * The front of every user's queue, as far as the rules let it start now.
 *
 * <p>The depth is bounded, so a plan's cost does not grow with the queue, and it is bounded by user, so nobody's flood
 * hides another's job.
 */
final class Line {
    private static final int DEPTH = 4000;
    private static final int LEAST_PER_USER = 40;
    /** How much further it looks past jobs that the rules bar. */
    private static final int BARRED_PER_OPEN = 25;

    private Line() {}

    /** A list of bunches for each user. */
    static List<List<Bunch>> of(State state, Gates gates, BiConsumer<Job, Wait> barred) {
        List<Collection<Job>> lines = state.linesByUser();
        int depth = Math.max(LEAST_PER_USER, DEPTH / Math.max(1, lines.size()));
        var all = new ArrayList<List<Bunch>>();
        for (Collection<Job> line : lines) {
            var bunches = new LinkedHashMap<Shape, Bunch>();
            int effort = depth * BARRED_PER_OPEN;
            for (Iterator<Job> jobs = line.iterator(); effort > 0 && jobs.hasNext(); ) {
                Job job = jobs.next();
                if (job.application() == null) {
                    effort -= enter(job, bunches, state, gates, barred);
                    continue;
                }
                effort--;
                for (Job component : state.startable(job, Limits.COMPONENTS)) {
                    effort -= enter(component, bunches, state, gates, barred);
                }
            }
            all.add(new ArrayList<>(bunches.values()));
        }
        return all;
    }

    /** Returns the effort that it counts for. */
    private static int enter(
            Job job, Map<Shape, Bunch> bunches, State state, Gates gates, BiConsumer<Job, Wait> barred) {
        return switch (gates.judge(job)) {
            case Verdict.Closed(var why) -> {
                barred.accept(job, why);
                yield 1;
            }
            case Verdict.Open open -> {
                bunches.computeIfAbsent(
                                Shape.of(state, job), shape -> new Bunch(state, shape, job.owner(), open.priority()))
                        .add(job);
                yield BARRED_PER_OPEN;
            }
        };
    }
}
