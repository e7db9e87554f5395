/** The whole cluster as of one entry. {@link symq.model.state.Replay} is the only way from one {@link symq.model.state.State} to the next. */
@NullMarked
package symq.model.state;

import org.jspecify.annotations.NullMarked;
