package symq.model.job;

import symq.model.Limits;

/** A text that is kept with a job and shown, and that has no say in where or when it runs. */
public enum Label {
    ACCOUNT(Limits.LABEL_CHARS),
    QOS(Limits.LABEL_CHARS),
    GROUP(Limits.LABEL_CHARS),
    COMMENT(Limits.COMMENT_CHARS),
    /** A key by which its owner tells kinds of work apart in reports. */
    WCKEY(Limits.LABEL_CHARS),
    /** Addresses, with commas between them. */
    MAIL_TO(Limits.COMMENT_CHARS);

    private final int mostChars;

    Label(int mostChars) {
        this.mostChars = mostChars;
    }

    public int mostChars() {
        return mostChars;
    }
}
