package symq.planner.scheduling;

import java.util.List;
import symq.model.site.Policy;
import symq.model.state.Tenant;

/** The order in which the jobs of one tier are tried, and how they treat one that has to wait. It serves for one plan. */
interface SchedulingPolicy {
    /** @param line a list of groups for each user */
    static SchedulingPolicy of(Policy policy, Allotment allotment, List<List<JobGroup>> line) {
        return switch (policy) {
            case FIFO -> new FifoPolicy();
            case EASY -> new EasyPolicy();
            case FAIR -> new FairPolicy(allotment, line);
        };
    }

    /** Has the pass try the groups, for as long as that can change anything. */
    void serve(List<List<JobGroup>> level, Pass pass);

    /** Whether later jobs may use what a waiting one needs, until its time comes. If not, all that it could use is closed. */
    boolean backfills();

    /** Whether a job that has to wait on this turn is booked by walltimes, and not by predictions. */
    boolean booksFirmly(Plan.Turn turn);

    /** The plan gives the tenant its place. */
    default void count(Tenant tenant) {}
}
