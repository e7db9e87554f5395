/**
 * Mail about jobs. The process that commits an event sends its mail, so there is at most one for each, whichever host
 * the job ran on and whether or not it ran. No commit waits for mail, or fails because of it.
 */
@NullMarked
package symq.app.mail;

import org.jspecify.annotations.NullMarked;
