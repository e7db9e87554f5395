package symq.planner.rules;

import java.util.List;
import java.util.Map;
import symq.model.agenda.Reservation;
import symq.model.resource.Confinement;
import symq.model.resource.Features;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Misfit;
import symq.model.resource.Misfit.Quantity;
import symq.model.rule.Allowance;
import symq.model.rule.Limit;
import symq.model.rule.RuleViolation;
import symq.model.site.Field;

/** What keeps a job from starting. A front end words it. */
public sealed interface WaitReason {
    /** Whether running jobs are all that is in its way. */
    default boolean isLackOfRoom() {
        return this instanceof ProcessorsBusy
                || this instanceof GpusBusy
                || this instanceof MemoryBusy
                || this instanceof SiteWideBusy
                || this instanceof FieldResourceBusy
                || this instanceof RunFileBusy
                || this instanceof FeaturesBusy
                || this instanceof HostsBusy
                || this instanceof AvoidsHosts
                || this instanceof ConfinementBusy
                || this instanceof OpenFieldsBusy
                || this instanceof Fragmented;
    }

    // The site's rules.

    record StartTime() implements WaitReason {}

    record QueueGone(String queue) implements WaitReason {}

    record QueueStopped(String queue) implements WaitReason {}

    record Violates(RuleViolation rule) implements WaitReason {}

    /** @param used by its owner's running jobs, or for a cap over all users by everyone's */
    record LimitReached(Limit limit, long used, long asked) implements WaitReason {}

    /** @param takenHours spent, or kept for running jobs */
    record BudgetSpent(Allowance allowance, double takenHours, double askedHours) implements WaitReason {}

    /** The cause holds only because all that the job would take whole counts as asked for. */
    record AsExclusive(WaitReason cause) implements WaitReason {}

    // Reservations: the job's own, then others.

    record ReservationNotBegun(Reservation own) implements WaitReason {}

    record ReservationOver(Reservation own) implements WaitReason {}

    record OutlastsReservation(Reservation own) implements WaitReason {}

    record ReservationBusy(Reservation own) implements WaitReason {}

    /** It could not run beside this reservation even if nothing else ran. */
    record NeedsReserved(Reservation other, boolean begun) implements WaitReason {}

    record FreeIsReserved() implements WaitReason {}

    // Its place in line.

    /** It starts as soon as a manager commits the plan. */
    record Starting() implements WaitReason {}

    /**
     * Room is kept for it, which other jobs are leaving.
     *
     * @param leaving the ids of those that were preempted for it and are still there, as the site shows them
     */
    record RoomBeingCleared(List<String> leaving) implements WaitReason {}

    /** It is further back in its owner's line than a plan looks. */
    record BehindOwnJobs() implements WaitReason {}

    record TaskLimit() implements WaitReason {}

    /** Each of an array's tasks that have not started is held by its owner. */
    record TasksHeld() implements WaitReason {}

    /**
     * Each of them that is not held waits for a task of another array.
     *
     * @param inVain whether none of them can ever start
     */
    record TasksAwaitOthers(boolean inVain) implements WaitReason {}

    /** @param job its id, as the site shows it */
    record ProcessorsKept(String job) implements WaitReason {}

    /** Enough of a site-wide resource is free, but is kept for that job. */
    record SiteWideKept(String resource, String job) implements WaitReason {}

    /** What a queue's cap over all users still allows is kept for that job. */
    record CapKept(Limit limit, String job) implements WaitReason {}

    // What running jobs hold.

    record ProcessorsBusy(long needed, long free) implements WaitReason {}

    /** @param away those that it could use but for that */
    record GpusBusy(long needed, GpuNeeds each, List<GpuAbsence> away) implements WaitReason {}

    record MemoryBusy() implements WaitReason {}

    record SiteWideBusy(Quantity needed, long free, long total) implements WaitReason {}

    /** Of a resource that the site counts by field. */
    record FieldResourceBusy(Quantity needed) implements WaitReason {}

    record RunFileBusy(Misfit what) implements WaitReason {}

    record FeaturesBusy(Features needed) implements WaitReason {}

    /** @param only and {@code excluded} as in {@link Confinement} */
    record HostsBusy(List<String> only, List<String> excluded) implements WaitReason {}

    /** It would fit on these, where it has failed, or where the tasks of its array do. */
    record AvoidsHosts(List<String> hosts) implements WaitReason {}

    record ConfinementBusy(Confinement confinement) implements WaitReason {}

    /** Those that its queue and mode allow. */
    record OpenFieldsBusy() implements WaitReason {}

    record NoClusterFree() implements WaitReason {}

    /** Enough processors are free, and no one need explains why it has no place. */
    record Fragmented(boolean needsGpus, boolean needsMemory) implements WaitReason {}

    // It would not start even if nothing else ran.

    record SiteChanged(Misfit misfit) implements WaitReason {}

    record ReservationTooSmall(Reservation own) implements WaitReason {}

    record OpenFieldsTooSmall() implements WaitReason {}

    /** At least one of the lists has something. */
    record HostsAway(List<Absence> hosts, List<GpuAbsence> gpus) implements WaitReason {}

    record Absence(String host, Kind kind) {
        public enum Kind {
            NEVER_STARTED,
            OFFLINE,
            STOPPED,
            DOWN
        }
    }

    /** A GPU that its field does not offer now. */
    record GpuAbsence(Field field, int device) {}

    // Jobs with several parts, or several queues.

    record AwaitsComponents(List<String> names) implements WaitReason {}

    record OfComponent(String name, WaitReason cause) implements WaitReason {}

    /** @param byQueue in the job's order, and not all the same */
    record InEachQueue(Map<String, Wait> byQueue) implements WaitReason {}
}
