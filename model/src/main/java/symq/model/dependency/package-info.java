/** The conditions that one job puts on others. They name jobs by id alone; judging one is for those who have the job. */
@NullMarked
package symq.model.dependency;

import org.jspecify.annotations.NullMarked;
