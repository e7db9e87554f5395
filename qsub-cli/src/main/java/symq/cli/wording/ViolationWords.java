package symq.cli.wording;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import symq.model.resource.Amounts;
import symq.model.resource.Misfit.Quantity;
import symq.model.rule.Allowance;
import symq.model.rule.Limit;
import symq.model.rule.RuleViolation;
import symq.model.site.Budget;
import symq.model.text.Sizes;
import symq.model.text.Times;

/** What a site's limits, budgets and modes have against a request, for whoever sent it. */
public final class ViolationWords {
    private ViolationWords() {}

    /** The reason and the remedy, for a refusal. */
    public static String sentence(RuleViolation rule) {
        String reason = rule instanceof RuleViolation.InEveryMode(var first)
                ? "it fits no stretch of the coming year: " + reason(first)
                : reason(rule);
        return remedy(rule).isEmpty() ? reason : reason + "; " + remedy(rule);
    }

    static String reason(RuleViolation rule) {
        return switch (rule) {
            case RuleViolation.OverLimit(Limit limit, long asked) ->
                limit(limit)
                        + (limit.scope() == Limit.Scope.JOB_IN_MODE
                                ? ""
                                : ", and it asks for " + amount(limit.most(), asked));
            case RuleViolation.OverBudget(var allowance, double asked) -> allowance(allowance) + askedHours(asked);
            case RuleViolation.NoProject _ -> "it names no project that has a budget";
            case RuleViolation.ModeClosed(String mode) -> "mode " + mode + " is closed";
            case RuleViolation.TooLong(String mode, var longest, boolean hasWalltime) ->
                "mode %s allows %s per job%s"
                        .formatted(mode, Times.format(longest), hasWalltime ? "" : ", and it has no walltime");
            case RuleViolation.OutsideFields(String mode, var fields) ->
                "mode %s allows only field(s) %s, where it does not fit".formatted(mode, String.join(", ", fields));
            case RuleViolation.NoCommonFields(String mode) ->
                runsInto(mode, "too few fields stay open to it all the way");
            case RuleViolation.InLaterMode(String mode, var cause) -> runsInto(mode, reason(cause));
            case RuleViolation.InEveryMode(var first) -> reason(first) + "; no stretch of the coming year admits it";
            case RuleViolation.AsExclusive(var cause) -> exclusiveReason(reason(cause));
        };
    }

    static String remedy(RuleViolation rule) {
        return switch (rule) {
            case RuleViolation.OverLimit(Limit limit, var _) ->
                "ask for " + amount(limit.most(), limit.most().amount())
                        + (limit.most().inBytes() ? " or less" : " or fewer");
            case RuleViolation.OverBudget _ -> "ask for less, or ask an operator for more";
            case RuleViolation.NoProject(var projects) -> "submit it with -P and one of " + String.join(", ", projects);
            case RuleViolation.ModeClosed _ -> "";
            case RuleViolation.TooLong(var _, var longest, var _) ->
                "ask for -l walltime=" + Times.format(longest) + " or less";
            case RuleViolation.OutsideFields _ -> "ask for less";
            case RuleViolation.NoCommonFields _, RuleViolation.InLaterMode _ -> "ask for less walltime";
            case RuleViolation.InEveryMode(var first) -> remedy(first);
            case RuleViolation.AsExclusive(var cause) -> exclusiveRemedy(remedy(cause));
        };
    }

    static String limit(Limit limit) {
        String most = quantity(limit.most());
        return switch (limit.scope()) {
            case USER_IN_QUEUE -> "queue %s allows each user %s".formatted(limit.setBy(), most);
            case ALL_IN_QUEUE -> "queue %s allows all users together %s".formatted(limit.setBy(), most);
            case USER_IN_MODE -> "mode %s allows each user %s".formatted(limit.setBy(), most);
            case JOB_IN_MODE -> "mode %s allows %s per job".formatted(limit.setBy(), most);
        };
    }

    /** "4 processor(s)", "2 matlab", "100gb of scratch". */
    public static String quantity(Quantity some) {
        return amount(some, some.amount())
                + switch (some.resource()) {
                    case Amounts.PROCESSORS -> " processor(s)";
                    case Amounts.GPUS -> " GPU(s)";
                    case Limit.JOBS -> " running job(s)";
                    default -> (some.inBytes() ? " of " : " ") + some.resource();
                };
    }

    /** In the unit of {@code like}. */
    static String amount(Quantity like, long amount) {
        return like.inBytes() ? Sizes.format(amount) : Long.toString(amount);
    }

    static String allowance(Allowance allowance) {
        Budget.Account account = allowance.account();
        String unit = switch (allowance.resource()) {
            case Amounts.PROCESSORS -> "processor-hours";
            case Amounts.GPUS -> "GPU-hours";
            default ->
                allowance.inGigabytes() ? "gigabyte-hours of " + allowance.resource() : allowance.resource() + "-hours";
        };
        return "%s %s has a budget of %s %s a %s"
                .formatted(
                        account.kind().name().toLowerCase(Locale.ROOT),
                        account.name(),
                        hours(allowance.hours()),
                        unit,
                        account.per().name().toLowerCase(Locale.ROOT));
    }

    static String askedHours(double hours) {
        return hours > 0 ? ", and it asks for " + hours(hours) : "";
    }

    static String hours(double hours) {
        return BigDecimal.valueOf(hours)
                .setScale(hours < 1 ? 4 : 2, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }

    static String exclusiveReason(String reason) {
        return "all that an exclusive job takes counts as asked for: " + reason;
    }

    static String exclusiveRemedy(String remedy) {
        return "let it share its hosts" + (remedy.isEmpty() ? "" : ", or " + remedy);
    }

    private static String runsInto(String mode, String reason) {
        return "it would run on into mode " + mode + ", and " + reason;
    }
}
