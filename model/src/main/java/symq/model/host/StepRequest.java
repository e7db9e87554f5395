package symq.model.host;

import symq.model.AttemptId;

/** Asks the handler of an attempt's first host to put a step in its {@link StepBook}. */
public record StepRequest(AttemptId attempt, StepBook.Open asked) {}
