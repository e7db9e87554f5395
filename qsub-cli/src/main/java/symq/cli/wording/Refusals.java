package symq.cli.wording;

import symq.model.request.Refusal;

/** A refusal as PBS's error, and the cause and the remedy that follow its message. */
public final class Refusals {
    private Refusals() {}

    public static PbsError error(Refusal refusal) {
        return PbsError.valueOf(refusal.code().name());
    }

    /** May be empty. */
    public static String detail(Refusal refusal) {
        return refusal.detail();
    }
}
