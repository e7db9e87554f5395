/** How a job, or its part on one host, ended or was set back: the way, the causes, and what it used. Front ends word these. */
@NullMarked
package symq.model.outcome;

import org.jspecify.annotations.NullMarked;
