package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.job.Application;
import symq.model.job.Job;
import symq.model.state.DemandKey;
import symq.model.state.SimilarJobs;
import symq.model.state.State;
import symq.planner.rules.Gates;
import symq.planner.rules.PreemptionRules;
import symq.planner.rules.Verdict;

/**
 * The front of every user's queue, as far as the rules let it start now.
 *
 * <p>Jobs that are alike are judged once. The depth is bounded, so a plan's cost does not grow with the queue, and it is
 * bounded by user, so nobody's flood hides another's job. Nor does a user's backlog in one queue hide their job in another.
 */
final class WaitingLine {
    private static final int DEPTH = 4000;
    private static final int LEAST_PER_USER = 40;

    /** How much further it looks past jobs that the rules bar. */
    private static final int BARRED_PER_OPEN = 25;

    private final State state;
    private final Gates gates;
    private final PreemptionRules rules;

    WaitingLine(State state, Gates gates) {
        this.state = state;
        this.gates = gates;
        rules = new PreemptionRules(state);
    }

    /** A list of groups for each user. */
    List<List<JobGroup>> ofEveryone() {
        return state.usersWaiting().stream().map(this::of).toList();
    }

    List<JobGroup> of(int uid) {
        int depth = Math.max(
                LEAST_PER_USER, DEPTH / Math.max(1, state.usersWaiting().size()));
        var byKey = new LinkedHashMap<DemandKey, List<JobGroup>>();
        List<Collection<SimilarJobs>> lanes = state.lanesOf(uid);
        for (Collection<SimilarJobs> lane : lanes) {
            enter(lane, Math.ceilDiv(depth * BARRED_PER_OPEN, lanes.size()), byKey);
        }
        var groups = new ArrayList<JobGroup>(byKey.size());
        byKey.values().forEach(own -> own.forEach(groups::add));
        shareSight(groups, depth);
        return groups;
    }

    private void enter(Collection<SimilarJobs> lane, int effort, Map<DemandKey, List<JobGroup>> byKey) {
        for (Iterator<SimilarJobs> runs = lane.iterator(); effort > 0 && runs.hasNext(); ) {
            SimilarJobs run = runs.next();
            Job job = run.first();
            if (job.kind() instanceof Application) {
                effort--;
                for (Job component : state.startable(job, Limits.COMPONENTS)) {
                    effort -= enter(DemandKey.of(component), component, List.of(component), byKey);
                }
            } else {
                effort -= enter(run.key(), job, run, byKey);
            }
        }
    }

    /** Returns the effort that it counts for. */
    private int enter(DemandKey key, Job first, Collection<Job> run, Map<DemandKey, List<JobGroup>> byKey) {
        List<JobGroup> fresh = groupsFor(state.applicationOf(first.id()).isPresent() ? key : key.whenDue(), first);
        if (fresh.isEmpty()) {
            return 1;
        }
        for (JobGroup group :
                requireNonNullElse(byKey.putIfAbsent(fresh.getFirst().key(), fresh), fresh)) {
            group.add(first, run);
        }
        return BARRED_PER_OPEN;
    }

    /** One for each priority among the queues in which the rules let the job start. */
    private List<JobGroup> groupsFor(DemandKey key, Job job) {
        List<String> queues = job.demand().queues();
        if (queues.size() == 1) {
            return gates.judge(Gates.inQueue(job, queues.getFirst())) instanceof Verdict.Open open
                    ? List.of(new JobGroup(
                            state, key, job, queues, tierOf(queues.getFirst(), job), open.priority(), null))
                    : List.of();
        }
        var byTier = new TreeMap<Long, List<String>>();
        var priorities = new HashMap<Long, Integer>();
        for (String queue : queues) {
            if (gates.judge(Gates.inQueue(job, queue)) instanceof Verdict.Open open) {
                byTier.computeIfAbsent(tierOf(queue, job), _ -> new ArrayList<>())
                        .add(queue);
                priorities.merge(tierOf(queue, job), open.priority(), Math::max);
            }
        }
        var started = new HashSet<JobId>();
        return byTier.entrySet().stream()
                .map(tier -> new JobGroup(
                        state,
                        key,
                        job,
                        tier.getValue(),
                        tier.getKey(),
                        requireNonNull(priorities.get(tier.getKey())),
                        started))
                .toList();
    }

    private long tierOf(String queue, Job job) {
        return rules.tierOf(queue, job.demand().preemptible());
    }

    /** An explanation costs something for each job, so it covers about {@code depth} of a user's. */
    private static void shareSight(Collection<JobGroup> groups, int depth) {
        long jobs = 0;
        for (JobGroup group : groups) {
            jobs += group.size();
        }
        for (JobGroup group : groups) {
            group.limitSight(Math.ceilDiv((long) group.size() * depth, jobs));
        }
    }
}
