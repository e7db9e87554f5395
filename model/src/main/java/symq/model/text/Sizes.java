package symq.model.text;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as PBS spells them: powers of 1024, in bytes or eight-byte words, in any letter case. */
public final class Sizes {
    public static final long MAX_BYTES = 1L << 60;

    private static final String PREFIXES = "kmgtp";
    private static final Pattern SIZE = Pattern.compile(
            "(\\d{1,20}(?:\\.\\d{0,20})?|\\.\\d{1,20}) ?(?:([kmgtp])i?)?([bw]?)", Pattern.CASE_INSENSITIVE);

    private Sizes() {}

    /** Empty if the text is no size, or one beyond {@link #MAX_BYTES}. */
    public static OptionalLong parse(String text) {
        Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            return OptionalLong.empty();
        }
        int shift = size.group(2) == null ? 0 : 10 * (PREFIXES.indexOf(size.group(2)) + 1);
        long unit = (size.group(3).equals("w") ? 8L : 1L) << shift;
        BigDecimal bytes =
                new BigDecimal(size.group(1)).multiply(BigDecimal.valueOf(unit)).setScale(0, RoundingMode.CEILING);
        return bytes.compareTo(BigDecimal.valueOf(MAX_BYTES)) > 0
                ? OptionalLong.empty()
                : OptionalLong.of(bytes.longValue());
    }

    /** In the largest unit that is exact: {@code 2gb}, {@code 1536mb}, {@code 64b}. */
    public static String format(long bytes) {
        int steps = bytes == 0 ? 0 : Math.min(Long.numberOfTrailingZeros(bytes) / 10, PREFIXES.length());
        return (bytes >> (10 * steps)) + (steps == 0 ? "" : PREFIXES.substring(steps - 1, steps)) + "b";
    }
}
