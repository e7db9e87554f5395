package symq.cli;

/** The caller's terminal, as an interactive job uses it. The caller's own process carries the bytes. */
public interface UsersTerminal {
    /** The job has the terminal, or is about to. */
    int IN_USE = -1;

    /** The two were parted before the job's program ended. */
    int CUT_OFF = -2;

    /**
     * Joins the terminal to a stream, unless it has been already, and waits a moment for the end.
     *
     * @param job its id, as the user is told it
     * @return the program's status, {@link #IN_USE} or {@link #CUT_OFF}
     */
    int attend(String stream, String job);

    /** Takes it back, with its settings as they were. */
    void release();

    /** After {@link Caller.Gone}: whether the caller has only been sent on to another resident. */
    boolean willResume();
}
