/** The verbs that make, show and change the site, and its calendar. */
@NullMarked
package symq.app.admin.site;

import org.jspecify.annotations.NullMarked;
