package symq.planner.scheduling;

import java.util.List;

/** By priority and then by submission. A later job passes the first that waits if, by walltimes, it cannot delay it. */
final class EasyPolicy implements SchedulingPolicy {
    @Override
    public void serve(List<List<JobGroup>> level, Pass pass) {
        pass.serveInOrder(level, null);
    }

    @Override
    public boolean backfills() {
        return true;
    }

    @Override
    public boolean booksFirmly(Plan.Turn turn) {
        return true;
    }
}
