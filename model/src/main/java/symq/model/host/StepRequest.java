package symq.model.host;

import java.time.Instant;
import symq.model.AttemptId;

/**
 * Asks the handler of an attempt's first host to put a step in its {@link StepBook}.
 *
 * @param started as in the book
 */
public record StepRequest(AttemptId attempt, Instant started, StepBook.Open asked) {}
