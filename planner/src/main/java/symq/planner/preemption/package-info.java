/**
 * Chooses the running jobs that make way for one waiting job: the fewest, and among equally few those that lose the least work.
 * Whether that job is entitled to the room is the scheduler's question, and who may give way is the rules'.
 *
 * <p>Among a dozen the choice is the best there is. Among more, hosts are put in order by a quick estimate first, so that a plan's
 * cost stays bounded. Every victim holds something that the job needs.
 */
@NullMarked
package symq.planner.preemption;

import org.jspecify.annotations.NullMarked;
