/**
 * What {@code -W stagein=} and {@code -W stageout=} mean. {@code qsub} and the job's host read the same text with the
 * same code. No message and no {@code toString} here shows a password or a URL's query.
 */
@NullMarked
package symq.model.staging;

import org.jspecify.annotations.NullMarked;
