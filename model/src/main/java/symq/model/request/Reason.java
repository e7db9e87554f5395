package symq.model.request;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.dependency.Dependency;
import symq.model.resource.Misfit;
import symq.model.rule.RuleViolation;

/** Why something was refused. A front end words it, and picks the exit status. */
public sealed interface Reason {
    record Broken(Rule rule) implements Reason {}

    /** The queue, host, reservation or site of this name stands in the way. */
    record Blocked(Obstacle obstacle, String name) implements Reason {}

    enum Obstacle {
        /** The name is that of the spool's owner. */
        OPERATORS_ONLY,
        /** The name is that of the spool's owner. */
        PERSONAL_SPOOL,
        QUEUE_GONE,
        QUEUE_HAS_JOBS,
        SITE_HAS_JOBS,
        HOST_NEVER_STARTED,
        HOST_HEARD_FROM,
        HOST_DECLARED,
        HOST_UP,
        RESERVATION_ENDS_FIRST,
        RESERVATION_TOO_SMALL,
        NOT_HOSTS_OWNER,
        /** These keep an owner from lengthening a running job. */
        LONGER_DELAYS_JOB,
        LONGER_MEETS_RESERVATION,
        LONGER_OUTLASTS_RESERVATION,
        LONGER_IN_CLOSED_FIELD,
        LONGER_OVER_BUDGET,
    }

    /** Beyond what any job may have. */
    record OutOfRange(Attribute attribute) implements Reason {}

    record TooLarge(long processors, long chunks) implements Reason {}

    /**
     * @param choices what the site has instead; none if they are too many to list
     * @param nearest what was probably meant
     */
    record Unknown(
            Noun noun,
            String name,
            List<String> choices,
            @Nullable String nearest) implements Reason {}

    enum Noun {
        QUEUE,
        FEATURE,
        QOS,
        GROUP,
        RESOURCE,
        HOST,
        MODE,
        RESERVATION
    }

    /** @param siteWide how the site counts it, which is not how it was asked for */
    record WrongScope(String resource, boolean siteWide) implements Reason {}

    /** @param open the queues that would take the user's jobs */
    record QueueDisabled(String queue, List<String> open) implements Reason {}

    /** @param open the queues that would take the user's jobs */
    record NotQueueUser(String user, String queue, List<String> open) implements Reason {}

    record NotReservationUser(String reservation, String owner) implements Reason {}

    record TooManyJobs(String user, long jobs, int most) implements Reason {}

    /** More than the queue allows one job, or than a reservation holds. */
    record OverCap(String queue, String resource, long asked, long most, boolean bytes) implements Reason {}

    record OverWalltime(String queue, Duration asked, Duration most) implements Reason {}

    record OutlastsReservation(String reservation, Duration asked, Duration left) implements Reason {}

    record DoesNotFit(Misfit misfit) implements Reason {}

    record Barred(RuleViolation violation) implements Reason {}

    /** Why one of several queues does not take the job. */
    record InQueue(String queue, Reason reason) implements Reason {}

    record OfComponent(int index, String name, Reason reason) implements Reason {}

    /** @param site its name, which ends a job's id */
    record BadDependency(Dependency condition, Flaw flaw, String site) implements Reason {}

    enum Flaw {
        NO_SUCH_JOB,
        /** The job finished after the history was consulted, so the request is prepared again. */
        JUST_FINISHED,
        NO_ARRAY,
        TOO_FEW_TASKS,
        RECURRING,
        OTHERS_JOB,
        TASK,
        TOO_LATE,
        NOT_EXPECTED,
        TOO_MANY_RIVALS,
        CIRCLE,
        ONLY_AT_SUBMISSION,
        NEVER_MET
    }

    /** They cannot change while the job runs. */
    record Frozen(List<Attribute> attributes) implements Reason {}

    record NoSuchSignal(int signal) implements Reason {}

    record NoSuchRank(int rank, long ranks) implements Reason {}

    record NoSuchGpu(String host, int device, int gpus) implements Reason {}

    record ForcedTooLong(long mostDays) implements Reason {}

    record HostHasJobs(String host, int jobs, JobId first, String site) implements Reason {}

    /** Too little is left for a reservation beside these others. */
    record Overbooked(List<String> reservations) implements Reason {}

    /** Running jobs may last into a reservation: these, and so many more. */
    record JobsMayLast(List<JobId> jobs, int more, String site) implements Reason {}

    /** Why a reservation could never be had. */
    record Unbookable(Reason reason) implements Reason {}

    /** In the words of the reader of a cron expression or a site, or of the manager's spool. */
    record Reported(Reporter by, String text) implements Reason {}

    enum Reporter {
        CRON,
        SITE_FILE,
        SPOOL,
        /** What the spool has kept of a failed job. */
        KEPT_PAYLOAD
    }

    /** Stands for so many more jobs, each refused for a reason like this one. */
    record More(long jobs, Reason like) implements Reason {}

    /** As format 1 kept it. Only the migration makes one. */
    record Migrated(Refusal.Code code, String text) implements Reason {}

    /** The part of a job that is at fault, where one is. */
    default Optional<Attribute> blamed() {
        return Optional.ofNullable(
                switch (this) {
                    case OutOfRange(var attribute) -> attribute;
                    case TooLarge _ -> Attribute.ROOM;
                    case Unknown unknown ->
                        switch (unknown.noun()) {
                            case QUEUE -> Attribute.QUEUE;
                            case FEATURE -> Attribute.FEATURES;
                            case QOS, GROUP -> Attribute.LABELS;
                            case HOST -> Attribute.HOSTS;
                            case RESOURCE, MODE, RESERVATION -> null;
                        };
                    case QueueDisabled _, NotQueueUser _, NotReservationUser _ -> Attribute.QUEUE;
                    case OverWalltime _, OutlastsReservation _ -> Attribute.WALLTIME;
                    case BadDependency _ -> Attribute.DEPENDENCIES;
                    case Reported(var by, var _) when by == Reporter.CRON -> Attribute.RECURRENCE;
                    case Broken(var rule) when rule == Rule.NO_FIRING_LEFT -> Attribute.RECURRENCE;
                    case Broken(var rule) when rule == Rule.RESERVATION_IN_LIST -> Attribute.QUEUE;
                    case Broken(var rule)
                    when rule == Rule.PREEMPTIBLE_MUST_RERUN || rule == Rule.PREEMPTIBLE_IN_RESERVATION ->
                        Attribute.PREEMPTIBLE;
                    case Broken(var rule) when rule == Rule.CONTINUED_MUST_RERUN -> Attribute.CONTINUATIONS;
                    case Broken(var rule) when rule == Rule.RETRIED_MUST_RERUN -> Attribute.RETRIES;
                    case InQueue(var _, var reason) -> reason.blamed().orElse(null);
                    default -> null;
                });
    }

    /** The resources that are at fault, by their names in {@link symq.model.resource.Amounts}. */
    default List<String> resources() {
        return switch (this) {
            case Unknown unknown when unknown.noun() == Noun.RESOURCE -> List.of(unknown.name());
            case WrongScope scope -> List.of(scope.resource());
            case OverCap cap -> List.of(cap.resource());
            case DoesNotFit(var misfit) -> misfit.resources();
            case Barred(var violation) -> violation.resources();
            case InQueue(var _, var reason) -> reason.resources();
            default -> List.of();
        };
    }

    static Reason of(Rule rule) {
        return new Broken(rule);
    }
}
