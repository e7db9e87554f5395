/**
 * The resources of {@code -l}, for {@code qsub}, {@code qalter} and {@code pbs_rsub}. Pure. It knows only the limits that hold on
 * every site; whether this site can give what is asked is for admission to say.
 */
@NullMarked
package symq.cli.resource;

import org.jspecify.annotations.NullMarked;
