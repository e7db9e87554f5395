package symq.cli.slurm.view;

import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;
import symq.model.resource.Amounts;
import symq.model.rule.Limit;
import symq.model.rule.RuleViolation;
import symq.planner.rules.WaitReason;

/** The nearest of Slurm's reasons to each of ours. Each is one word, since clients split rows at blanks. */
final class ReasonWords {
    static final String NONE = "None";
    static final String RESOURCES = "Resources";
    static final String PRIORITY = "Priority";
    static final String BEGIN_TIME = "BeginTime";
    static final String HELD_BY_USER = "JobHeldUser";

    private ReasonWords() {}

    static String dependency(boolean never) {
        return never ? "DependencyNeverSatisfied" : "Dependency";
    }

    static String of(Outcome outcome) {
        return switch (JobState.of(outcome)) {
            case FAILED ->
                switch (outcome.ending()) {
                    case Ending.Exited _, Ending.WrongMessage _, Ending.Unchecked _ -> "NonZeroExitCode";
                    default -> "JobLaunchFailure";
                };
            case TIMEOUT -> "TimeLimit";
            case OUT_OF_MEMORY -> "OutOfMemory";
            case NODE_FAIL -> "NodeDown";
            default -> NONE;
        };
    }

    static String of(WaitReason why) {
        return switch (why) {
            case WaitReason.Starting _ -> NONE;
            case WaitReason.StartTime _ -> BEGIN_TIME;
            case WaitReason.QueueGone _ -> "PartitionInactive";
            case WaitReason.QueueStopped _ -> "PartitionDown";
            case WaitReason.Violates(var rule) -> of(rule);
            case WaitReason.LimitReached reached -> of(reached.limit());
            case WaitReason.BudgetSpent spent -> budget(spent.allowance().resource());
            case WaitReason.ReservationNotBegun _,
                    WaitReason.ReservationOver _,
                    WaitReason.OutlastsReservation _,
                    WaitReason.ReservationTooSmall _ -> "Reservation";
            case WaitReason.NeedsReserved _, WaitReason.HostsAway _ -> "ReqNodeNotAvail";
            case WaitReason.BehindOwnJobs _, WaitReason.ProcessorsKept _, WaitReason.CapKept _ -> PRIORITY;
            case WaitReason.TasksHeld _ -> HELD_BY_USER;
            case WaitReason.TasksAwaitOthers(boolean inVain) -> dependency(inVain);
            case WaitReason.RoomBeingCleared _ -> "Resources";
            case WaitReason.TaskLimit _ -> "JobArrayTaskLimit";
            case WaitReason.SiteWideBusy _, WaitReason.SiteWideKept _ -> "Licenses";
            case WaitReason.ReservationBusy _,
                    WaitReason.FreeIsReserved _,
                    WaitReason.ProcessorsBusy _,
                    WaitReason.GpusBusy _,
                    WaitReason.MemoryBusy _,
                    WaitReason.FieldResourceBusy _,
                    WaitReason.RunFileBusy _,
                    WaitReason.FeaturesBusy _,
                    WaitReason.HostsBusy _,
                    WaitReason.AvoidsHosts _,
                    WaitReason.ConfinementBusy _,
                    WaitReason.OpenFieldsBusy _,
                    WaitReason.NoClusterFree _,
                    WaitReason.Fragmented _ -> RESOURCES;
            case WaitReason.SiteChanged _ -> "BadConstraints";
            case WaitReason.OpenFieldsTooSmall _ -> "PartitionConfig";
            case WaitReason.AwaitsComponents _ -> dependency(false);
            case WaitReason.AsExclusive(var cause) -> of(cause);
            case WaitReason.OfComponent(var _, var cause) -> of(cause);
            case WaitReason.InEachQueue(var byQueue) ->
                of(byQueue.values().iterator().next().cause());
        };
    }

    private static String of(RuleViolation rule) {
        return switch (rule) {
            case RuleViolation.OverLimit over -> of(over.limit());
            case RuleViolation.OverBudget over -> budget(over.allowance().resource());
            case RuleViolation.NoProject _ -> "InvalidAccount";
            case RuleViolation.ModeClosed _ -> "PartitionDown";
            case RuleViolation.TooLong _ -> "PartitionTimeLimit";
            case RuleViolation.OutsideFields _, RuleViolation.NoCommonFields _ -> "PartitionConfig";
            case RuleViolation.InLaterMode(var _, var cause) -> of(cause);
            case RuleViolation.InEveryMode(var first) -> of(first);
            case RuleViolation.AsExclusive(var cause) -> of(cause);
        };
    }

    private static String of(Limit limit) {
        String resource = limit.most().resource();
        if (limit.scope() == Limit.Scope.ALL_IN_QUEUE) {
            return switch (resource) {
                case Limit.JOBS -> "QOSGrpJobsLimit";
                case Amounts.PROCESSORS -> "QOSGrpCpuLimit";
                case Amounts.MEMORY -> "QOSGrpMemLimit";
                default -> "QOSGrpGRES";
            };
        }
        String each = limit.scope() == Limit.Scope.JOB_IN_MODE ? "PerJob" : "PerUser";
        return switch (resource) {
            case Limit.JOBS -> "QOSMaxJobsPerUserLimit";
            case Amounts.PROCESSORS -> "QOSMaxCpu" + each + "Limit";
            case Amounts.MEMORY -> "QOSMaxMemory" + each;
            default -> "QOSMaxGRES" + each;
        };
    }

    private static String budget(String resource) {
        return switch (resource) {
            case Amounts.PROCESSORS -> "AssocGrpCPUMinutesLimit";
            case Amounts.MEMORY -> "AssocGrpMemMinutes";
            default -> "AssocGrpGRESMinutes";
        };
    }
}
