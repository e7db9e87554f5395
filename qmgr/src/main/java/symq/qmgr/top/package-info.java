/**
 * The live map of the cluster.
 *
 * <p>{@code Top} alone touches the terminal. A screen is a pure function of a {@code Scene}, which is the cluster at one
 * moment, and a {@code View}, which is what the user has chosen; a key turns one view into the next.
 */
@NullMarked
package symq.qmgr.top;

import org.jspecify.annotations.NullMarked;
