/** Which jobs a command's operands and conditions pick, each once, and {@code qselect}, which prints just that. An array's tasks are made only as they are read. */
@NullMarked
package symq.cli.status.selection;

import org.jspecify.annotations.NullMarked;
