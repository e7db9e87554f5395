/**
 * Which jobs start now, and why the others do not. Pure: the same state and time give the same plan on every host.
 *
 * <p>A plan is one {@code Pass} down a {@code WaitingLine}. The policy decides only the line's order and how far predictions
 * are trusted. A job that must wait books either a place in the fields ({@code Booking}) or counts that belong to no field
 * ({@code SharedPools}). {@code docs/scheduling.md} gives the rules in an operator's terms.
 */
@NullMarked
package symq.planner.scheduling;

import org.jspecify.annotations.NullMarked;
