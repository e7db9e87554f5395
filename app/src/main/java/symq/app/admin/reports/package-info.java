/** The verbs that only show: what the site does or did, and what it would do with a job or a trace. */
@NullMarked
package symq.app.admin.reports;

import org.jspecify.annotations.NullMarked;
