/**
 * Slurm's {@code srun} and {@code salloc}.
 *
 * <p>{@code srun} reads its options into a {@code StepDemand}, has {@code StepPlacer} choose from what its job has free,
 * gets the step into the job's {@code StepBook}, drafts the tasks, and turns its client into {@code symq-relay}. From then
 * on no JVM has a part in the step. Where there is no job, it first makes one that does nothing but stay open, as
 * {@code salloc} does. {@code native/relay/steps.h} has the rest.
 */
@NullMarked
package symq.app.steps;

import org.jspecify.annotations.NullMarked;
