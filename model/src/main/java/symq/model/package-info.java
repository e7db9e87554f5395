/**
 * The cluster's state, and the events whose replay produces it.
 *
 * <p>Everything here is an immutable value and does no I/O. {@link symq.model.Replay} is the only way from one {@link
 * symq.model.State} to the next. Record and component names in this module are the spool's JSON format, so renaming
 * one changes that format.
 *
 * <p>All of it is readable by every user of a site, except {@link symq.model.job.Payload}.
 */
@NullMarked
package symq.model;

import org.jspecify.annotations.NullMarked;
