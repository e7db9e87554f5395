package symq.cli.option;

/** Words for a message that name options, and so are each command's own to give. */
public enum Advice {
    STDOUT_OPTION,
    STDERR_OPTION,
    /** Why output cannot go to the command's own stream, and what to do instead. */
    NO_OWN_STREAMS,
    /** How to say the number of GPUs, when only their model was given. */
    COUNT_GPUS,
    /** How to ask for all of a job's chunks anew. */
    RESTATE_CHUNKS
}
