package symq.app.resident;

import symq.app.session.Session;

/** What a resident runs for each client. It is called on many threads at once. */
@FunctionalInterface
public interface Program {
    /** Gives the exit status. */
    int run(Session session);
}
