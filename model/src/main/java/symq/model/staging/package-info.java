/**
 * The files that are staged in before a job and out after it. The front end and the job's host read the same text with
 * the same code. No message and no {@code toString} here shows a password or a URL's query.
 */
@NullMarked
package symq.model.staging;

import org.jspecify.annotations.NullMarked;
