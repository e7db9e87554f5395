/**
 * What {@code srun} puts in front of its tasks, so that those which call {@code MPI_Init} form one world.
 *
 * <p>Nothing here looks at the program or touches a file. {@code symq-pmi} does the work on each host, and only if a
 * task calls; {@code native/pmi/pmi.h} has its contract.
 */
@NullMarked
package symq.app.tasks.mpi;

import org.jspecify.annotations.NullMarked;
