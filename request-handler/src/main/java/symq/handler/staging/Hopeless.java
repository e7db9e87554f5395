package symq.handler.staging;

import java.io.IOException;

/** A failure that another try would only repeat. */
final class Hopeless extends IOException {
    Hopeless(String why) {
        super(why);
    }
}
