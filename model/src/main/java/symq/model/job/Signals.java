package symq.model.job;

/**
 * A signal and its {@link Recipients}, as the one number that the ledger and the shepherd take: 256 times a code for the
 * recipients, plus the signal. {@code native/shepherd/recipients.c} has the same codes.
 */
public final class Signals {
    public static final int HIGHEST = 64;
    public static final int KILL = 9;
    public static final int USR1 = 10;
    public static final int USR2 = 12;
    public static final int TERM = 15;

    private static final int UNIT = 256;

    // Ranks count up from ALL, and steps down from STEPS.
    private static final int ALL = 0;
    private static final int SCRIPT = -1;
    private static final int STEPS = -2;

    private Signals() {}

    public static int addressed(int signal, Recipients to) {
        int code = switch (to) {
            case Recipients.All _ -> ALL;
            case Recipients.Rank(int rank) -> ALL + 1 + rank;
            case Recipients.Script _ -> SCRIPT;
            case Recipients.Steps _ -> STEPS;
            case Recipients.Step(int number) -> STEPS - 1 - number;
        };
        return code * UNIT + signal;
    }

    public static int number(int addressed) {
        return Math.floorMod(addressed, UNIT);
    }

    public static Recipients recipients(int addressed) {
        int code = Math.floorDiv(addressed, UNIT);
        return switch (code) {
            case ALL -> Recipients.ALL;
            case SCRIPT -> Recipients.SCRIPT;
            case STEPS -> Recipients.STEPS;
            default -> code > ALL ? new Recipients.Rank(code - ALL - 1) : new Recipients.Step(STEPS - 1 - code);
        };
    }
}
