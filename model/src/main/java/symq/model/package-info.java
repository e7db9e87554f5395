/**
 * The cluster's state, and the events whose replay produces it. This package has the few values that all the others use.
 *
 * <p>Everything in the module is an immutable value, does no I/O, and knows no front end's words. All of it is readable by
 * every user of a site, except {@link symq.model.payload.Payload}.
 */
@NullMarked
package symq.model;

import org.jspecify.annotations.NullMarked;
