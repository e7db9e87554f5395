package symq.model.outcome;

import java.time.Duration;
import symq.model.Indices;
import symq.model.dependency.Dependency;

/** Why a job ended, or is in the queue again, other than by its script's own doing. A front end words it. */
public sealed interface Cause {
    record Deleted(String by) implements Cause {}

    /** Deleted by force, with the script perhaps still running there. */
    record DeletedUnheard(String by, String host) implements Cause {}

    record Rerun(String by) implements Cause {}

    /**
     * @param ran how long the run had lasted, which is lost unless it saved its work; zero if it had not begun
     * @param warned whether it had its warning signal, and so the chance to save
     */
    record Preempted(MadeWayFor occasion, Duration ran, boolean warned) implements Cause {}

    /** Its walltime was up, and it had asked to go on in a new run. */
    record Continued(Duration ran) implements Cause {}

    /** It failed, and had asked to be tried again. */
    record Retried(String host, Ending ending) implements Cause {}

    record NotStarted(String host) implements Cause {}

    /** @param detail the host's own words */
    record LaunchFailed(String host, String detail) implements Cause {}

    /** The script may have run there, and has no status. */
    record LostOn(String host, String detail) implements Cause {}

    /** The host is known to have gone down, or was stopped. */
    record HostDown(String host) implements Cause {}

    /** The host is only silent, and the job can bear a second copy. */
    record HostSilent(String host) implements Cause {}

    record NotRerunnable() implements Cause {}

    record NoRerunsLeft() implements Cause {}

    record NoContinuationsLeft() implements Cause {}

    /** @param target how the job that it names ended; {@link Ending#NOT_RUN} too if that job is live */
    record DependencyLost(Dependency condition, Ending target) implements Cause {}

    record TaskDropped() implements Cause {}

    record AllTasksDeleted() implements Cause {}

    /** @param indices the lowest of the failed ones */
    record TasksFailed(int tasks, int failed, int deleted, Indices indices) implements Cause {}

    /** So many of an array's tasks in a row failed there at once, while others ran well elsewhere. */
    record HostBarred(String host, int failures) implements Cause {}

    record ComponentFailed(String name, Ending ending) implements Cause {}

    record ComponentsNotRun(int count, int of) implements Cause {}

    /** A component that this one depends on did not succeed. */
    record InputFailed(String name, Ending ending) implements Cause {}

    /** This component, or one that it depends on, was deleted. */
    record InputDeleted() implements Cause {}

    record NoFiringLeft() implements Cause {}

    /** The entry that had the end of its run did not survive a restore or a repair. */
    record EndLost() implements Cause {}

    /** In the words of a host, or of an older symq. */
    record Reported(String text) implements Cause {}
}
