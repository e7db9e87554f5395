/**
 * Which jobs start, make way or resume now, and why the others wait. Pure: the same state and time give the same plan on every
 * host.
 *
 * <p>A plan is one {@code Pass} down a {@code WaitingLine}, which gives out an {@code Allotment}. A {@code SchedulingPolicy}
 * decides only the line's order and how far predictions are trusted. A job that must wait books either a place in the fields
 * ({@code Booking}) or counts that belong to no field ({@code SharedPools}), unless the {@code Preemptor} can have room made for
 * it. That room is in the ledger, and each later plan settles it first ({@code KeptRooms}). {@code docs/reference/sharing/scheduling.md} and
 * {@code docs/reference/sharing/preemption.md} give the rules in an operator's terms.
 */
@NullMarked
package symq.planner.scheduling;

import org.jspecify.annotations.NullMarked;
