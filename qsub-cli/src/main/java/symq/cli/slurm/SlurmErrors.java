package symq.cli.slurm;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import symq.cli.command.Failure;
import symq.cli.command.Topic;
import symq.cli.slurm.command.SlurmIds;
import symq.cli.wording.Refusals;
import symq.model.request.Attribute;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.request.Rule;
import symq.model.resource.Amounts;
import symq.model.resource.Misfit;
import symq.model.text.Names;
import symq.model.text.Times;

/** Opens each failure with Slurm's words for it, and gives it Slurm's status. The cause and the remedy follow those. */
public final class SlurmErrors {
    private static final String BAD_GRES = "Invalid generic resource (gres) specification";
    private static final String BAD_DEPENDENCY = "Job dependency problem";
    private static final String BAD_PARTITION = "Invalid partition name specified";
    private static final String BAD_NODE = "Invalid node name specified";
    private static final String BAD_FEATURE = "Invalid feature specification";
    private static final String BAD_RESERVATION = "Requested reservation is invalid";
    private static final String BAD_ARRAY = "Invalid job array specification";
    private static final String DENIED = "Access/permission denied";
    private static final String NO_SUCH_NODES = "Requested node configuration is not available";
    private static final String OVER_POLICY =
            "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)";

    /** Slurm's controller judges these, so a bad value is a refusal. */
    private static final Map<String, String> REFUSED = Map.of(
            "--array", BAD_ARRAY,
            "--dependency", BAD_DEPENDENCY,
            "--partition", BAD_PARTITION,
            "--licenses", "Invalid license specification",
            "--constraint", BAD_FEATURE,
            "--nodelist", BAD_NODE,
            "--exclude", BAD_NODE,
            "--reservation", BAD_RESERVATION);

    private static final Set<String> OF_GRES = Set.of("--gres", "--gpus", "--gpus-per-node", "--gpus-per-task");
    private static final Set<String> COUNTS = Set.of(
            "--ntasks", "--ntasks-per-node", "--ntasks-per-gpu", "--cpus-per-task", "--cpus-per-gpu", "--mincpus");

    private static final Set<Rule> NOT_PENDING =
            Set.of(Rule.STARTED_CANNOT_WAIT, Rule.RUNNING_CANNOT_MOVE, Rule.TASKS_UNDER_WAY);

    private SlurmErrors() {}

    /** @param refused what comes before the reason of a refusal: {@code Batch job submission failed: } */
    public static <T> T wording(String refused, Supplier<T> submission) {
        try {
            return submission.get();
        } catch (Failure failure) {
            throw Failure.ofAll(failure.each().stream()
                    .flatMap(one -> word(one, refused).each().stream())
                    .toList());
        }
    }

    /** Slurm's words alone. */
    public static String of(Refusal refusal) {
        return heading(refusal.reason());
    }

    /** The cause and the remedy, in terms of Slurm's options where they are apt to be named. May be empty. */
    public static String detail(Refusal refusal) {
        return switch (refusal.reason()) {
            case Reason.OverWalltime(var queue, var asked, var most) ->
                "the time limit is %s, but partition %s allows %s per job; ask for less or choose another partition"
                        .formatted(Times.format(asked), queue, Times.format(most));
            case Reason.QueueDisabled disabled -> "partition " + disabled.queue() + " takes no new jobs; see sinfo";
            case Reason.NotQueueUser barred ->
                barred.user() + " is not among the users or groups of partition " + barred.queue() + "; see sinfo";
            case Reason.Frozen _ -> "only its time limit, name and comment can change while it runs";
            case Reason.BadDependency(var condition, var flaw, var _) ->
                "job " + SlurmIds.shown(condition.job())
                        + switch (flaw) {
                            case NO_SUCH_JOB, JUST_FINISHED -> " does not exist";
                            case CIRCLE -> " waits for this one";
                            default -> " " + Refusals.detail(refusal).replaceFirst("^\\S+ ", "is named, which ");
                        };
            default -> Refusals.detail(refusal);
        };
    }

    private static Failure word(Failure failure, String refused) {
        return switch (failure.topic()) {
            case Topic.Option(var option, var value) -> ofOption(option, value, failure, refused);
            case Topic.Refused(var refusal) -> {
                // What follows the shared detail names the script's lines.
                String lines =
                        failure.bareMessage().substring(Refusals.detail(refusal).length());
                var whole = new Failure(Failure.GENERAL, joined(refused + of(refusal), detail(refusal)) + lines);
                yield preface(refusal.reason())
                        .filter(_ -> !refused.isEmpty())
                        .map(words -> Failure.ofAll(List.of(new Failure(Failure.GENERAL, words), whole)))
                        .orElse(whole);
            }
            case Topic.Syntax _ -> Failure.usage(failure.bareMessage());
            case Topic.StrayWord(var word) ->
                new Failure(
                        Failure.USAGE,
                        joined("Invalid directive found in batch script: " + Names.brief(word), failure.bareMessage()));
            case Topic.Fatal _ -> failure;
            case Topic.None _ -> new Failure(failure.status(), failure.bareMessage());
        };
    }

    private static Failure ofOption(String option, String value, Failure failure, String refused) {
        String detail = failure.bareMessage();
        if (REFUSED.containsKey(option)) {
            return new Failure(Failure.GENERAL, joined(refused + REFUSED.get(option), detail));
        }
        if (OF_GRES.contains(option)) {
            return new Failure(Failure.GENERAL, joined(BAD_GRES, detail));
        }
        if (COUNTS.contains(option) && !value.matches("[1-9]\\d{0,5}")) {
            return new Failure(
                    Failure.GENERAL,
                    "Invalid numeric value \"" + Names.brief(value) + "\" for " + option + ". " + detail);
        }
        if (option.equals("--nodes") && !value.matches("[\\d-]+")) {
            return new Failure(
                    Failure.USAGE, joined('"' + Names.brief(value) + "\" is not a valid node count", detail));
        }
        return failure.status() == Failure.USAGE
                ? new Failure(Failure.USAGE, joined("Invalid " + option + " specification", detail))
                : new Failure(Failure.GENERAL, detail);
    }

    /** Slurm has a line of its own before the refusal of some submissions. */
    private static Optional<String> preface(Reason reason) {
        return Optional.ofNullable(
                switch (reason) {
                    case Reason.InQueue inQueue -> preface(inQueue.reason()).orElse(null);
                    case Reason.Unknown unknown
                    when heading(unknown).equals(BAD_PARTITION) ->
                        "invalid partition specified: " + Names.brief(unknown.name());
                    case Reason.DoesNotFit(var misfit)
                    when misfit.resources().equals(List.of(Amounts.MEMORY)) ->
                        "Memory specification can not be satisfied";
                    default -> null;
                });
    }

    private static String heading(Reason reason) {
        return switch (reason) {
            case Reason.InQueue inQueue -> heading(inQueue.reason());
            case Reason.Unknown unknown ->
                switch (unknown.noun()) {
                    case QUEUE, MODE -> BAD_PARTITION;
                    case FEATURE -> BAD_FEATURE;
                    case QOS -> "Invalid qos specification";
                    case GROUP -> "Invalid account or account/partition combination specified";
                    case RESOURCE -> BAD_GRES;
                    case HOST -> BAD_NODE;
                    case RESERVATION -> BAD_RESERVATION;
                };
            case Reason.DoesNotFit(Misfit.UnknownHost _) -> BAD_NODE;
            case Reason.DoesNotFit _, Reason.TooLarge _ -> NO_SUCH_NODES;
            case Reason.OverWalltime _, Reason.OutlastsReservation _ ->
                "Requested time limit is invalid (missing or exceeds some limit)";
            case Reason.OverCap _, Reason.Barred _, Reason.TooManyJobs _ -> OVER_POLICY;
            case Reason.QueueDisabled _ -> "Required partition not available (inactive or drain)";
            case Reason.NotQueueUser _ -> "User's group not permitted to use this partition";
            case Reason.NotReservationUser _ -> "Access denied to requested reservation";
            case Reason.BadDependency _ -> BAD_DEPENDENCY;
            case Reason.OutOfRange(var attribute) when attribute == Attribute.ARRAY -> BAD_ARRAY;
            case Reason.Frozen _ -> "Job is no longer pending execution";
            case Reason.Broken(var rule) when NOT_PENDING.contains(rule) -> "Job is no longer pending execution";
            case Reason.More more -> heading(more.like());
            default ->
                switch (Refusals.error(Refusal.of(reason))) {
                    case UNKNOWN_JOB -> "Invalid job id specified";
                    case JOB_FINISHED -> "Job has already finished";
                    case UNAUTHORIZED -> DENIED;
                    case UNKNOWN_HOST -> BAD_NODE;
                    case OVER_LIMIT -> OVER_POLICY;
                    case NOT_RERUNNABLE, BAD_STATE -> "Requested operation is presently disabled";
                    default -> "Unspecified error";
                };
        };
    }

    private static String joined(String heading, String detail) {
        return detail.isEmpty() ? heading : heading + ": " + detail;
    }
}
