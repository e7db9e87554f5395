/** What is said of one job: its state, usage, attributes and comment, from the state and the hosts' reports. It chooses no jobs and prints nothing. */
@NullMarked
package symq.cli.status.job;

import org.jspecify.annotations.NullMarked;
