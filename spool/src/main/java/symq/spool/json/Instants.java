package symq.spool.json;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** {@link Instant#parse}, with a short cut for the usual form. That is five times as quick, and a queue holds one a job. */
final class Instants {
    private static final String USUAL = "0000-00-00T00:00:00.000Z";

    private Instants() {}

    static Instant parse(String text) {
        if (!isUsual(text)) {
            return Instant.parse(text);
        }
        return LocalDateTime.of(
                        number(text, 0, 4),
                        number(text, 5, 7),
                        number(text, 8, 10),
                        number(text, 11, 13),
                        number(text, 14, 16),
                        number(text, 17, 19),
                        number(text, 20, 23) * 1_000_000)
                .toInstant(ZoneOffset.UTC);
    }

    private static boolean isUsual(String text) {
        boolean usual = text.length() == USUAL.length();
        for (int i = 0; usual && i < USUAL.length(); i++) {
            char found = text.charAt(i);
            usual = USUAL.charAt(i) == '0' ? found >= '0' && found <= '9' : found == USUAL.charAt(i);
        }
        return usual;
    }

    private static int number(String text, int from, int to) {
        return Integer.parseInt(text, from, to, 10);
    }
}
