/** What is due at set times: advance reservations, maintenance windows and the firings of recurring jobs. */
@NullMarked
package symq.model.agenda;

import org.jspecify.annotations.NullMarked;
