package symq.runfile;

/** Reads the counts in run files and pragmas. */
final class Numbers {
    private Numbers() {}

    /** Any run of ASCII digits, so that an absurd number is refused as too large rather than as no number. */
    static int saturated(String digits) {
        long value = 0;
        for (int i = 0; i < digits.length(); i++) {
            value = Math.min(Integer.MAX_VALUE, 10 * value + digits.charAt(i) - '0');
        }
        return (int) value;
    }
}
