/** What the verbs of {@code symq} share: their base, and the files that they read and write. */
@NullMarked
package symq.app.admin.subcommand;

import org.jspecify.annotations.NullMarked;
