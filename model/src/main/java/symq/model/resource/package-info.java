/**
 * What is asked for ({@link symq.model.resource.Resources}) and what is given ({@link symq.model.resource.Slice}). All that
 * can be counted is an amount under a name in {@link symq.model.resource.Amounts}.
 */
@NullMarked
package symq.model.resource;

import org.jspecify.annotations.NullMarked;
