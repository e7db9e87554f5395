package symq.planner.scheduling;

import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import symq.model.job.Job;
import symq.model.state.State;
import symq.model.state.Tenant;

/** By {@link FairShareCost}, trusting predictions, until a job has waited too long by the {@link OverdueRule}. */
final class FairPolicy implements SchedulingPolicy {
    private final State state;
    private final FairShareCost cost;
    private final OverdueRule waits;

    FairPolicy(Allotment allotment, List<List<JobGroup>> line) {
        state = allotment.state();
        waits = new OverdueRule(state, allotment.now());
        cost = new FairShareCost(state, allotment.now(), allotment.predictor(), waits, line);
    }

    @Override
    public void serve(List<List<JobGroup>> level, Pass pass) {
        serveOverdue(level, pass);
        pass.serveInOrder(pass.worthRanking(level), cost);
    }

    @Override
    public boolean backfills() {
        return true;
    }

    @Override
    public boolean booksFirmly(Plan.Turn turn) {
        return turn != Plan.Turn.NONE;
    }

    @Override
    public void count(Tenant tenant) {
        cost.count(tenant);
    }

    /**
     * The job that has waited longest goes first once it is overdue, with a firm booking. Overdue jobs that could start
     * at once take turns with the others, so that a long backlog does not shut out everyone else.
     */
    private void serveOverdue(List<List<JobGroup>> line, Pass pass) {
        var overdue = new PriorityQueue<>(OverdueRule.Claim.STRONGEST_FIRST);
        for (List<JobGroup> groups : line) {
            for (JobGroup group : groups) {
                Job job = group.first();
                if (job != null && waits.isOverdue(job)) {
                    overdue.add(waits.claimOf(group, overdue.size()));
                }
            }
        }
        boolean turnTaken = state.usageHistory().turnTaken();
        var served = new HashSet<Integer>();
        var waiting = new HashSet<JobGroup>();
        while (!pass.isBooked() && !overdue.isEmpty()) {
            OverdueRule.Claim claim = overdue.remove();
            JobGroup group = claim.group();
            int uid = group.owner().uid();
            // Others go on taking turns while a pool drains for a job, which must not then lose it on their account.
            if (turnTaken
                    && (!pass.drawsOnPools(group) || served.contains(uid) || waits.hadLastTurn(group.owner()))
                    && pass.fitsNow(group)) {
                break;
            }
            if (pass.tryFirst(group, pass.awaitsPool(uid) ? Plan.Turn.NOBODYS : Plan.Turn.OWNERS)) {
                turnTaken = true;
                served.add(uid);
                Job next = group.first();
                if (next != null && waits.isOverdue(next)) {
                    overdue.add(waits.claimOf(group, claim.place()));
                }
            } else {
                waiting.add(group);
            }
        }
        if (!waiting.isEmpty()) {
            line.forEach(groups -> groups.removeIf(waiting::contains));
        }
    }
}
