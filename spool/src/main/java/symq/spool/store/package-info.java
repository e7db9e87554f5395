/**
 * Whole files, and where in the spool they go. Every file has one writer, is complete before it gets its name, and
 * carries a checksum. A failed rename may still have happened.
 *
 * <p>{@link symq.spool.store.Context}, {@link symq.spool.store.Store} and {@link symq.spool.store.Layout} are for this
 * module alone, and so is every constructor that takes one. Others see a {@link symq.spool.store.SpoolPlace}, a {@link
 * symq.spool.store.Ticker}, and a {@link symq.spool.store.SpoolException} whose message is fit for users.
 */
@NullMarked
package symq.spool.store;

import org.jspecify.annotations.NullMarked;
