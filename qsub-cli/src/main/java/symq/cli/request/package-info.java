/** From typed options to what the cluster is asked: a new job, or changes to an old one. It serves every front end
 * and knows the options of none. It looks at files and jobs, and changes nothing. */
@NullMarked
package symq.cli.request;

import org.jspecify.annotations.NullMarked;
