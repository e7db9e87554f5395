package symq.planner.scheduling;

import java.util.List;

/** By priority and then by submission. Nothing passes a waiting job in the fields that it could use. */
final class FifoPolicy implements SchedulingPolicy {
    @Override
    public void serve(List<List<JobGroup>> level, Pass pass) {
        pass.serveInOrder(level, null);
    }

    @Override
    public boolean backfills() {
        return false;
    }

    @Override
    public boolean booksFirmly(Plan.Turn turn) {
        return false;
    }
}
