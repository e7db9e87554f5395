/**
 * A job: what was asked for ({@link symq.model.job.JobSpec} in public, {@link symq.model.payload.Payload} in private),
 * and how far it has got.
 */
@NullMarked
package symq.model.job;

import org.jspecify.annotations.NullMarked;
