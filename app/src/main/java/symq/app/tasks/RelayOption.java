package symq.app.tasks;

import java.util.Set;
import java.util.stream.Collectors;

/** How the relay attends a command's tasks. The letters are those of {@code native/relay/attach.c}. */
enum RelayOption {
    FORWARD_INPUT('i'),
    /** As well as for the exit. */
    AWAIT_END_OF_OUTPUT('e'),
    ONE_AFTER_ANOTHER('s'),
    AWAIT_NOTHING('o'),
    REPORT_FAILURES('f'),
    REPORT_EVERY_END('v'),
    /** And the command exits with that task's status. */
    FAILURE_ENDS_ALL('x');

    private final char letter;

    RelayOption(char letter) {
        this.letter = letter;
    }

    static String letters(Set<RelayOption> options) {
        return options.stream().map(option -> String.valueOf(option.letter)).collect(Collectors.joining());
    }
}
