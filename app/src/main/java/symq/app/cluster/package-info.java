/** The real {@link symq.cli.Cluster}: what joins the users' commands to a spool and to this host's daemon. */
@NullMarked
package symq.app.cluster;

import org.jspecify.annotations.NullMarked;
