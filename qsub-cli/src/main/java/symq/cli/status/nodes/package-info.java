/** {@code pbsnodes}: each host with its fields added up, and taking hosts off line and back. */
@NullMarked
package symq.cli.status.nodes;

import org.jspecify.annotations.NullMarked;
