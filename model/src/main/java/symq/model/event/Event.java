package symq.model.event;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.AttemptId;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.User;
import symq.model.agenda.Firing;
import symq.model.agenda.Reservation;
import symq.model.dependency.Dependency;
import symq.model.job.Attempt;
import symq.model.job.Hold;
import symq.model.job.JobSpec;
import symq.model.job.KeptRoom;
import symq.model.job.PayloadRef;
import symq.model.job.Preemption;
import symq.model.outcome.Cause;
import symq.model.outcome.MadeWayFor;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Setback;
import symq.model.request.Answer;
import symq.model.request.Ticket;
import symq.model.resource.Slice;
import symq.model.site.ForcedMode;
import symq.model.site.Hardware;
import symq.model.site.Host;
import symq.model.site.HostIdentity;
import symq.model.site.Site;

/** One change to the state. It takes its time and position from the entry that carries it. */
public sealed interface Event {
    /** Opens every ledger. On a shared spool, {@code owner} is the service account. */
    record Founded(User owner, boolean shared, Learning learning) implements Event {}

    /** The ledger has been restored from a backup, repaired, or moved to a new format. Job ids resume at {@code nextJobNumber}. */
    record EpochBegun(EpochBegun.Cause cause, long nextJobNumber, String by) implements Event {
        public enum Cause {
            RESTORE,
            REPAIR,
            UPGRADE
        }
    }

    /** From here on, writers may use what the format has gained up to this level. */
    record LevelRaised(int level, String by) implements Event {}

    /** @param command the console's command that made the change; null for a site file */
    record SiteApplied(Site site, String by, @Nullable String command) implements Event {
        public static SiteApplied fromFile(Site site, String by) {
            return new SiteApplied(site, by, null);
        }
    }

    /** Null gives the calendar its say again, and {@code endedBy} then names who asked for that. */
    record ModeForced(@Nullable ForcedMode forced, @Nullable String endedBy) implements Event {}

    record Submitted(JobId job, User owner, JobSpec spec, PayloadRef payload, boolean held) implements Event {}

    /** Of a task that has not started, only its owner's hold can change. */
    record HoldsChanged(JobId job, List<Hold> holds, String by) implements Event {}

    /** The job gets a system hold, since the planner fails on it. */
    record SetAside(JobId job, String reason) implements Event {}

    /** @param open replaces what the job still waits for, unless it is null */
    record Altered(JobId job, JobSpec spec, @Nullable List<Dependency> open, String by) implements Event {}

    /** Once they have finished, those of these jobs that the user with this uid owns are left out of listings. */
    record JobsHidden(int uid, List<JobId> jobs, String by) implements Event {}

    /**
     * More conditions for a job, and what is left of its {@code on:count}.
     *
     * @param never why it can never start, if that is known already
     */
    record Linked(
            JobId job,
            List<Dependency> added,
            int unclaimed,
            @Nullable Cause never) implements Event {
        public Linked(JobId job, List<Dependency> added, int unclaimed) {
            this(job, added, unclaimed, null);
        }
    }

    /** An array forgets on which hosts its tasks have failed. */
    record HostsReadmitted(JobId array, String by) implements Event {}

    /** Those of these tasks that have not started never will. */
    record TasksDropped(JobId array, Indices tasks, String by) implements Event {}

    /**
     * The first attempt of an array's task makes it a live job.
     *
     * @param queue which of the job's queues it runs in; null for the first
     */
    record Started(
            AttemptId attempt,
            List<Slice> slices,
            String manager,
            @Nullable String queue) implements Event {
        /** In the first of the job's queues. */
        public Started(AttemptId attempt, List<Slice> slices, String manager) {
            this(attempt, slices, manager, null);
        }
    }

    /** The start just before this was an overdue job's, so the next goes by cost, and other users' overdue jobs go before this one's. */
    record TurnTaken(int uid) implements Event {
        /** In place of a uid, when the turn is not to set back its owner's other jobs. */
        public static final int NOBODY = -1;
    }

    /** One host of a job across hosts has confirmed its share. */
    record Reserved(AttemptId attempt, String host) implements Event {}

    /** @param signal as {@link symq.model.job.Signals} has it */
    record Signalled(AttemptId attempt, int signal, String by) implements Event {}

    record SuspensionChanged(AttemptId attempt, boolean suspended, String by) implements Event {}

    /** The attempt makes way. For one that is suspended already, only the occasion changes. */
    record Preempted(AttemptId attempt, MadeWayFor occasion, Preemption.Manner manner, Duration grace)
            implements Event {}

    /** Its grace is taken back, since the room is no longer wanted and its host may never have heard. */
    record Reprieved(AttemptId attempt) implements Event {}

    /** An attempt that was suspended to make way has its processors back. */
    record Resumed(AttemptId attempt) implements Event {}

    /** It lasts until the job starts, ends or is altered, or the fields of its hosts change. */
    record RoomKept(KeptRoom room) implements Event {}

    /** The job can no longer have the room that was kept for it. */
    record RoomReleased(JobId job) implements Event {}

    record Stopped(AttemptId attempt, Attempt.Stop stop) implements Event {}

    /** Every host of an attempt is lost, and its job can bear a second copy. */
    record Stranded(AttemptId attempt) implements Event {}

    /** A stranded attempt's host came back before a rerun started. */
    record Reinstated(AttemptId attempt) implements Event {}

    record PartEnded(AttemptId attempt, String host, PartEnd end) implements Event {}

    /** The attempt is over and does not count. */
    record Requeued(AttemptId attempt, Setback setback) implements Event {}

    /** The job leaves the live state for the history. */
    record Finished(JobId job, Outcome outcome) implements Event {}

    /** A reservation or a maintenance window is confirmed. */
    record Booked(Reservation reservation) implements Event {}

    /** It is over, or was deleted. */
    record Unbooked(String reservation, String by) implements Event {}

    /** When a recurring job fires next, by the site's time zone of the moment. */
    record FiringPlanned(JobId template, Instant at) implements Event {}

    /** What came of the firing that was planned for that instant. */
    record Fired(JobId template, Instant planned, Firing firing) implements Event {}

    /** A handler is new, has rebooted, or offers other hardware. */
    record HostEnrolled(
            String host,
            String incarnation,
            Hardware hardware,
            @Nullable HostIdentity residence) implements Event {}

    /** @param since about when a silent host was last heard */
    record ContactChanged(
            String host,
            Host.Contact contact,
            long beat,
            @Nullable Instant since) implements Event {}

    /** A person, or the site's fence program, has said that a silent host is down. The ends of its attempts follow. */
    record DeclaredDead(String host, String by) implements Event {}

    record OfflineChanged(String host, @Nullable String reason, String by) implements Event {}

    /** A GPU is taken out of service, or put back. */
    record GpuDrainChanged(String host, int device, boolean drained, String by) implements Event {}

    /**
     * Someone has begun to compute on a GPU outside the queue or, with null, has stopped.
     *
     * @param beat of the report that said so, by which an older one is known
     */
    record GpuOutsiderChanged(String host, int device, Hardware.@Nullable Outsider outsider, long beat)
            implements Event {}

    record StrikesChanged(String host, int strikes) implements Event {}

    record HostRemoved(String host, String by) implements Event {}

    /** A request from the inbox has been served, and must not be again. */
    record Answered(Ticket ticket, Answer answer) implements Event {}

    /** Requests and payloads written before the head reached {@code number} are no longer accepted. */
    record HorizonAdvanced(long number) implements Event {}
}
