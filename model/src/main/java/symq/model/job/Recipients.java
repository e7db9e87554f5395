package symq.model.job;

/** Which of a job's processes a signal is for. */
public sealed interface Recipients {
    Recipients ALL = new All();
    Recipients SCRIPT = new Script();
    Recipients STEPS = new Steps();

    record All() implements Recipients {}

    /** The job's first process, and nothing that it has started. */
    record Script() implements Recipients {}

    /** The tasks that the job has started through its hosts' handlers, and what those have started. */
    record Steps() implements Recipients {}

    /** As {@link Steps}, for the tasks of one. */
    record Step(int number) implements Recipients {
        public static final int HIGHEST = 8_000_000;
    }

    /** One process of a run file, and what it has started. */
    record Rank(int rank) implements Recipients {}
}
