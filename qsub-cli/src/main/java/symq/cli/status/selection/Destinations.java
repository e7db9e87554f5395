package symq.cli.status.selection;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.cli.status.job.JobFacts;
import symq.cli.wording.PbsError;
import symq.model.job.Job;
import symq.model.job.Labels;
import symq.model.site.QueueSpec;
import symq.model.state.State;
import symq.model.text.Names;

/** Operands that name queues or the site: {@code QUEUE[,QUEUE]...[@SITE]}, or {@code @SITE} for every queue. */
public final class Destinations {
    private Destinations() {}

    /** The queues' own names, for an alias too; none for every queue. */
    public static List<String> queues(String destination, State state) {
        return names(destination, state).stream()
                .map(name -> queue(name, state).orElseThrow(() -> unknownQueue(destination)))
                .toList();
    }

    /** Another site's queue stands for the jobs that named it, since their workflow tool lists them by it. */
    public static Predicate<Job> jobs(String destination, State state) {
        List<Predicate<Job>> any = new ArrayList<>();
        for (String name : names(destination, state)) {
            var foreign = new Labels.Foreign(Labels.Foreign.Kind.QUEUE, name);
            Predicate<Job> named = job -> job.spec().labels().foreign().contains(foreign);
            any.add(queue(name, state)
                    .<Predicate<Job>>map(queue -> job -> JobFacts.queues(job).contains(queue))
                    .or(() ->
                            Optional.of(named).filter(_ -> state.jobs().stream().anyMatch(named)))
                    .orElseThrow(() -> unknownQueue(destination)));
        }
        return any.size() == 1
                ? any.getFirst()
                : job -> any.isEmpty() || any.stream().anyMatch(each -> each.test(job));
    }

    /** Whether it begins with the name of a queue, which may look like a job's id. */
    static boolean isQueue(String destination, State state) {
        return queue(destination.split("[,@]", 2)[0], state).isPresent();
    }

    public static Failure unknownServer(String name, State state) {
        return new Failure(
                Failure.GENERAL,
                "unknown server " + Names.brief(name) + "; this spool's is "
                        + state.site().name());
    }

    private static List<String> names(String destination, State state) {
        int at = destination.indexOf('@');
        if (at >= 0 && !JobLookup.isServer(destination.substring(at + 1), state)) {
            throw unknownQueue(destination);
        }
        return at == 0
                ? List.of()
                : Stream.of((at < 0 ? destination : destination.substring(0, at)).split(",", -1))
                        .distinct()
                        .toList();
    }

    private static Optional<String> queue(String name, State state) {
        return state.queue(name).or(() -> state.site().queueOrAlias(name)).map(QueueSpec::name);
    }

    private static Failure unknownQueue(String destination) {
        return JobLookup.about(PbsError.UNKNOWN_QUEUE, destination);
    }

    /** Whether an operand is to be read as an id, and not as a queue or a site. */
    static boolean namesJob(String operand, State state) {
        return operand.isEmpty() || (Character.isDigit(operand.charAt(0)) && !isQueue(operand, state));
    }
}
