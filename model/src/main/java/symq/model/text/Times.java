package symq.model.text;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as PBS spells them, {@code [[[days:]hours:]minutes:]seconds}, or with units, as in {@code 1h30m}. */
public final class Times {
    public static final Duration MAX = Duration.ofDays(36_500);

    private static final Pattern CLOCK =
            Pattern.compile("(?:(?:(?:(\\d{1,10})[:-])?(\\d{1,10}):)?(\\d{1,10}):)?(\\d{1,10}(?:\\.\\d{1,9})?)");
    private static final String AMOUNT = "(\\d{1,10}(?:\\.\\d{1,9})?) ?";
    private static final Pattern UNITS =
            Pattern.compile("(?=\\d)(?:%1$sd ?)?(?:%1$sh ?)?(?:%1$sm ?)?(?:%1$ss ?)?(?:%1$sms)?".formatted(AMOUNT));
    private static final long[] UNIT_MILLIS = {86_400_000, 3_600_000, 60_000, 1_000, 1};

    private Times() {}

    /** Empty if the text is no length of time, or one beyond {@link #MAX}. Exact to a millisecond. */
    public static Optional<Duration> parse(String text) {
        String tidy = text.strip().toLowerCase(Locale.ROOT);
        Matcher clock = CLOCK.matcher(tidy);
        Matcher time = clock.matches() ? clock : UNITS.matcher(tidy);
        if (!time.matches()) {
            return Optional.empty();
        }
        BigDecimal millis = BigDecimal.ZERO;
        for (int group = 1; group <= time.groupCount(); group++) {
            String amount = time.group(group);
            if (amount != null) {
                millis = millis.add(new BigDecimal(amount).multiply(BigDecimal.valueOf(UNIT_MILLIS[group - 1])));
            }
        }
        return Optional.of(Duration.ofMillis(millis.longValue())).filter(length -> length.compareTo(MAX) <= 0);
    }

    /** As {@code HH:MM:SS}, with as many hour digits as it takes. */
    public static String format(Duration length) {
        return twoDigits(length.toHours()) + ":" + twoDigits(length.toMinutesPart()) + ":"
                + twoDigits(length.toSecondsPart());
    }

    private static String twoDigits(long number) {
        return (number < 10 ? "0" : "") + number;
    }
}
