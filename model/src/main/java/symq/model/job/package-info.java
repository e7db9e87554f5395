/**
 * A job: what was asked for ({@link symq.model.job.JobSpec} in public, {@link symq.model.payload.Payload} in private),
 * where its current attempt runs, and how it ended.
 */
@NullMarked
package symq.model.job;

import org.jspecify.annotations.NullMarked;
