package symq.app.doctor;

/** The result of one check. */
public record Finding(Level level, String topic, String text) {
    public enum Level {
        OK,
        /** Worth knowing, and nothing to fix. */
        NOTE,
        WARN,
        /** Jobs cannot run, or the promises cannot be kept. */
        FAIL
    }

    static Finding of(boolean good, Level otherwise, String topic, String found, String remedy) {
        return good ? new Finding(Level.OK, topic, found) : new Finding(otherwise, topic, found + "; " + remedy);
    }
}
