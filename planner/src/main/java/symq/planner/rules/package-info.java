/**
 * The site's rules, as a planner meets them: whether a job may start now, where, and with what priority.
 *
 * <p>Each kind of rule is a {@link symq.planner.rules.Gate}. A gate that bars a job says why, and that reason is what
 * users are shown, so there is no second copy of the rules.
 */
@NullMarked
package symq.planner.rules;

import org.jspecify.annotations.NullMarked;
