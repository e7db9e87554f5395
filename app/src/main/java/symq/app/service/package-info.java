/**
 * A daemon under systemd: the units of a personal host, the calls to {@code systemctl}, and the word that it is ready.
 *
 * <p>No stop or restart of a unit signals a job. A unit is stopped before its file is removed, since systemd forgets its
 * {@code KillMode} along with the file.
 */
@NullMarked
package symq.app.service;

import org.jspecify.annotations.NullMarked;
