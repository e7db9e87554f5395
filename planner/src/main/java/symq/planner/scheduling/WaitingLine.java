package symq.planner.scheduling;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import symq.model.Limits;
import symq.model.job.Job;
import symq.model.state.State;
import symq.planner.rules.Gates;
import symq.planner.rules.Verdict;

/**
 * The front of every user's queue, as far as the rules let it start now.
 *
 * <p>Jobs that are alike are judged once. The depth is bounded, so a plan's cost does not grow with the queue, and it is
 * bounded by user, so nobody's flood hides another's job.
 */
final class WaitingLine {
    private static final int DEPTH = 4000;
    private static final int LEAST_PER_USER = 40;

    /** How much further it looks past jobs that the rules bar. */
    private static final int BARRED_PER_OPEN = 25;

    private WaitingLine() {}

    /** A list of bunches for each user. */
    static List<List<JobGroup>> of(State state, Gates gates) {
        return state.usersWaiting().stream().map(uid -> of(state, gates, uid)).toList();
    }

    static List<JobGroup> of(State state, Gates gates, int uid) {
        int depth = Math.max(
                LEAST_PER_USER, DEPTH / Math.max(1, state.usersWaiting().size()));
        var bunches = new LinkedHashMap<Shape, JobGroup>();
        int effort = depth * BARRED_PER_OPEN;
        for (Iterator<Collection<Job>> runs = state.lineOf(uid).iterator(); effort > 0 && runs.hasNext(); ) {
            Collection<Job> run = runs.next();
            Job job = run.iterator().next();
            if (job.application() == null) {
                effort -= enter(job, run, bunches, state, gates);
                continue;
            }
            effort--;
            for (Job component : state.startable(job, Limits.COMPONENTS)) {
                effort -= enter(component, List.of(component), bunches, state, gates);
            }
        }
        shareSight(bunches.values(), depth);
        return new ArrayList<>(bunches.values());
    }

    /** Returns the effort that it counts for. */
    private static int enter(Job first, Collection<Job> run, Map<Shape, JobGroup> bunches, State state, Gates gates) {
        if (!(gates.judge(first) instanceof Verdict.Open open)) {
            return 1;
        }
        bunches.computeIfAbsent(
                        Shape.of(state, first), shape -> new JobGroup(state, shape, first.owner(), open.priority()))
                .add(run);
        return BARRED_PER_OPEN;
    }

    /** An explanation costs something for each job, so it covers about {@code depth} of a user's. */
    private static void shareSight(Collection<JobGroup> bunches, int depth) {
        long jobs = 0;
        for (JobGroup bunch : bunches) {
            jobs += bunch.size();
        }
        for (JobGroup bunch : bunches) {
            bunch.limitSight(Math.ceilDiv((long) bunch.size() * depth, jobs));
        }
    }
}
