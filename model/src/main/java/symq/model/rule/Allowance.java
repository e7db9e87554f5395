package symq.model.rule;

import symq.model.site.Budget;

/**
 * What a budget gives of one resource in each period.
 *
 * @param inGigabytes whether the hours are those of 2^30 bytes, and not of one piece
 */
public record Allowance(Budget.Account account, String resource, boolean inGigabytes, double hours) {}
