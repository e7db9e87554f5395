package symq.cli.slurm.view;

/** Amounts of memory that were asked for or given, which Slurm counts in megabytes. */
public final class Memory {
    /** Slurm leaves a shard's size to the site. Here it is the same on every card, so that a script means one thing. */
    public static final long SHARD_BYTES = 1L << 30;

    private static final String UNITS = "MGTP";

    private Memory() {}

    /** Rounded up, so that a request for a little is not shown as none. */
    public static long megabytes(long bytes) {
        return Math.ceilDiv(bytes, 1L << 20);
    }

    /** In the largest unit of which it is a whole number of halves: {@code 1500M}, {@code 1.50G}, {@code 2G}. */
    public static String text(long bytes) {
        double amount = (double) megabytes(bytes);
        int unit = 0;
        while (amount >= 1024 && amount % 512 == 0 && unit < UNITS.length() - 1) {
            amount /= 1024;
            unit++;
        }
        return amount == 0 ? "0" : (long) amount + (amount % 1 == 0 ? "" : ".50") + UNITS.charAt(unit);
    }

    /** For {@code --noconvert}. */
    public static String inMegabytes(long bytes) {
        return bytes == 0 ? "0" : megabytes(bytes) + "M";
    }
}
