/**
 * The manager: takes in requests and reports, plans, and commits the starts that are its to make. In a rush the
 * first active manager does that for all.
 *
 * <p>Any number may run on one spool. They hold nothing and share only the ledger, so when two disagree about who does
 * what, the worst result is a lost race. {@link symq.manager.Manager} and {@link symq.manager.Housekeeper}
 * have no threads of their own: someone calls {@code step}.
 */
@NullMarked
package symq.manager;

import org.jspecify.annotations.NullMarked;
