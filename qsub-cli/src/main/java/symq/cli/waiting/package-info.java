/**
 * Waiting for jobs and copying their output: {@code qwait}, {@code qpeek}, and a {@code qsub} that blocks or follows. A job never
 * depends on whoever waits for it, and a waiter keeps its place with the caller, so it can go on in another resident.
 */
@NullMarked
package symq.cli.waiting;

import org.jspecify.annotations.NullMarked;
