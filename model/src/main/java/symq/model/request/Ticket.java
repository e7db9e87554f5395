package symq.model.request;

import symq.model.Position;
import symq.model.User;

/**
 * Identifies a request, so that it is applied once however often it is served.
 *
 * @param key random, chosen by the sender
 * @param seen the head that the sender saw
 */
public record Ticket(User sender, String key, Position seen) {
    /** Keys are kept per user, so nobody can use up another's. */
    public String id() {
        return sender.uid() + "." + key;
    }
}
