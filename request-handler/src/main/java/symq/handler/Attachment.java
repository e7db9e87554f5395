package symq.handler;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import symq.model.AttemptId;
import symq.model.host.Task;
import symq.model.orders.Orders;
import symq.model.payload.Payload;

/**
 * A task that {@code symq attach} asks for. Its caller is outside the job, so the request has only a command and what
 * describes the caller's terminal, and the job's host adds the rest. Pure.
 */
public final class Attachment {
    /** Opens the task's words. The command follows, or nothing for a shell. */
    private static final String MARK = "symq attach";

    /** A job that has it was made by a command for its steps, and its own program only keeps it open. */
    private static final String HOLD_KEY = "SYMQ_HOLD_KEY";

    private static final Set<String> OF_TERMINAL = Set.of("TERM", "COLORTERM");
    /** Those that described the submitter's terminal, and those that only the job's own relay is to have. */
    private static final Set<String> NOT_PASSED = Set.of("LINES", "COLUMNS", "SYMQ_TERMINAL_KEY", HOLD_KEY);

    /** Only a component's task has it. */
    public static final String COMPONENT = "SYMQ_COMPONENT";

    private Attachment() {}

    /** @param command empty for the owner's shell */
    public static Task request(AttemptId attempt, String key, List<String> command, Map<String, String> callers) {
        List<String> words = Stream.concat(Stream.of(MARK), command.stream()).toList();
        return new Task(attempt, key, words, false, null, ofTerminal(callers), 0, true);
    }

    public static boolean is(Task task) {
        return task.member() == null && task.words().getFirst().equals(MARK);
    }

    /** Empty for the owner's shell. */
    public static List<String> command(Task task) {
        return task.words().subList(1, task.words().size());
    }

    /** The request, with the directory, variables and umask that the job was given. */
    static Task inJob(Task request, Orders.Order order, Payload payload) {
        Map<String, String> variables = new HashMap<>(payload.variables());
        variables.keySet().removeAll(NOT_PASSED);
        variables.putAll(ofTerminal(request.variables()));
        variables.remove(COMPONENT);
        if (payload.program() instanceof Payload.Components) {
            variables.put(COMPONENT, order.spec().name());
            variables.remove("OMP_NUM_THREADS");
        }
        String directory = payload.variables().containsKey(HOLD_KEY)
                ? order.spec().origin().directory()
                : payload.directory();
        int umask = order.spec().output().umask();
        return new Task(request.attempt(), request.key(), request.words(), false, directory, variables, umask, true);
    }

    private static Map<String, String> ofTerminal(Map<String, String> variables) {
        Map<String, String> chosen = new TreeMap<>(variables);
        chosen.keySet().retainAll(OF_TERMINAL);
        return chosen;
    }
}
