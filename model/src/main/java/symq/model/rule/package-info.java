/** The site's rules as a refusal or a wait cites them: which limit, and how much it allows. */
@NullMarked
package symq.model.rule;

import org.jspecify.annotations.NullMarked;
