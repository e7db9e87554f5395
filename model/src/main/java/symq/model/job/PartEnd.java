package symq.model.job;

/** How an attempt ended on one host. Once it is reported, no process of the attempt is left there. */
public sealed interface PartEnd {
    /** The script ran and is over. {@code status} is an {@link ExitStatus}. */
    record Exited(int status, Usage usage, int sessionId) implements PartEnd {}

    /** The script never started here, and never will. On a job's other hosts, {@code usage} is that of its tasks. */
    record Released(Usage usage) implements PartEnd {}

    /**
     * The script could not be started, so nothing of it ran.
     *
     * @param hostAtFault whether any job would have failed so, as opposed to one with a bad path or program
     */
    record LaunchFailed(String reason, boolean hostAtFault) implements PartEnd {}

    /** The host restarted, or the shepherd was killed: the script may have run, and its status is unknown. */
    record Lost(String reason) implements PartEnd {}
}
