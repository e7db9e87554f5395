package symq.model.rule;

import java.time.Duration;
import java.util.List;

/** A rule that a request would break even if nothing else ran. */
public sealed interface RuleViolation {
    /** The resources, by name, of which too much was asked; none if the fault is another. */
    default List<String> resources() {
        return switch (this) {
            case OverLimit(var limit, var _) ->
                limit.most().resource().equals(Limit.JOBS)
                        ? List.of()
                        : List.of(limit.most().resource());
            case OverBudget(var allowance, var _) -> List.of(allowance.resource());
            case InLaterMode(var _, var cause) -> cause.resources();
            case InEveryMode(var first) -> first.resources();
            case AsExclusive(var cause) -> cause.resources();
            default -> List.of();
        };
    }

    record OverLimit(Limit limit, long asked) implements RuleViolation {}

    /** @param askedHours 0 for a job with no walltime */
    record OverBudget(Allowance allowance, double askedHours) implements RuleViolation {}

    /** @param projects the first few that have a budget */
    record NoProject(List<String> projects) implements RuleViolation {}

    record ModeClosed(String mode) implements RuleViolation {}

    record TooLong(String mode, Duration longest, boolean hasWalltime) implements RuleViolation {}

    /** It does not fit the only fields that the mode allows. */
    record OutsideFields(String mode, List<String> fields) implements RuleViolation {}

    /** It fits the fields of each mode that it would run through, but not those that they have in common. */
    record NoCommonFields(String lastMode) implements RuleViolation {}

    /** Of a mode that it would run on into. */
    record InLaterMode(String mode, RuleViolation cause) implements RuleViolation {}

    /** No stretch of the calendar, as far as that is searched, admits it. */
    record InEveryMode(RuleViolation first) implements RuleViolation {}

    /** It breaks the rule only because all that it would take whole counts as asked for. */
    record AsExclusive(RuleViolation cause) implements RuleViolation {}
}
