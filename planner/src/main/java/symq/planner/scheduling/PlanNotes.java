package symq.planner.scheduling;

import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;
import symq.model.job.Job;
import symq.model.job.KeptRoom;
import symq.planner.placement.Room;
import symq.planner.rules.Wait;

/** Told why each group that a pass tries does or does not start. */
interface PlanNotes {
    PlanNotes NONE = new PlanNotes() {};

    /** If not, a pass ends as soon as nothing more can start, and does no work that would only give a reason. */
    default boolean wanted() {
        return false;
    }

    default void starting(Job job) {}

    /** Others are leaving the room that is kept for the job. */
    default void roomKept(Job job, KeptRoom room) {}

    /** Later jobs must not delay this one. */
    default void booked(Candidate candidate) {}

    default void barred(JobGroup group, String queue, Wait why) {}

    /** It could not run even if nothing else did. */
    default void impossible(JobGroup group, Candidate candidate) {}

    default void awaitsPool(JobGroup group, SharedPools.Shortage shortage) {}

    /**
     * @param ahead the job that room is being kept for, unless it is this one
     * @param byDisplacing when it would fit if all went that give way to it, in epoch seconds; costly
     */
    default void queued(
            JobGroup group, Candidate candidate, Room room, @Nullable Job ahead, DoubleSupplier byDisplacing) {}
}
