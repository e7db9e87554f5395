/** {@code qacct}: its options and its formats. The figures come from {@code symq.accounting}, and budgets from the state. */
@NullMarked
package symq.cli.usage;

import org.jspecify.annotations.NullMarked;
