package symq.app.tasks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import symq.app.locate.Address;
import symq.app.locate.OpenSpools;
import symq.app.session.Session;
import symq.cli.command.Failure;
import symq.handler.environment.NodeFile;
import symq.model.JobId;
import symq.model.host.Task;
import symq.model.job.Attempt;
import symq.model.job.Dialect;
import symq.model.job.Job;
import symq.model.resource.Ranks;
import symq.model.state.State;
import symq.model.text.Names;
import symq.spool.Spool;
import symq.spool.store.SpoolException;

/** The job that a command is run from, and the tasks that the command has prepared for it. */
final class RunningJob {
    /** What every task of one command runs. Any input goes to the first. */
    record Work(List<String> words, boolean throughShell, boolean input) {}

    /**
     * @param line its place in the node file
     * @param label what messages call it
     * @param variables for this task alone
     */
    record Seat(NodeFile.Line node, int line, String label, Map<String, String> variables) {
        Seat(NodeFile.Line node, int line, String label) {
            this(node, line, label, Map.of());
        }
    }

    /** In a task, the relay that is starting it, wherever that host has symq installed. */
    static final String RELAY = "/proc/self/exe";

    /** The script is task 1. */
    private static final int FIRST_TASK = 2;

    private final Session session;
    private final Spool spool;
    private final Job job;
    private final Attempt attempt;

    private RunningJob(Session session, Spool spool, Job job, Attempt attempt) {
        this.session = session;
        this.spool = spool;
        this.job = job;
        this.attempt = attempt;
    }

    /**
     * Starts a task in each of the chosen seats, and leaves the rest to the relay.
     *
     * @throws Failure if nothing was started; otherwise {@code Gone}
     */
    static int start(
            Session session,
            OpenSpools spools,
            Work work,
            Set<RelayOption> options,
            Function<RunningJob, List<Seat>> choice) {
        return within(session, spools, job -> job.start(work, options, choice.apply(job)));
    }

    /** @throws Failure if the caller is in no running job of its own, or the spool fails the action */
    static int within(Session session, OpenSpools spools, Consumer<RunningJob> action) {
        try {
            action.accept(find(session, spools));
            return 0;
        } catch (SpoolException unreachable) {
            throw new Failure(Failure.GENERAL, String.valueOf(unreachable.getMessage()));
        }
    }

    void start(Work work, Set<RelayOption> options, List<Seat> seats) {
        var arguments = new ArrayList<>(
                List.of("--attach", RelayOption.letters(options), spool.root().toString()));
        int number = FIRST_TASK;
        for (Seat seat : seats) {
            Task task = task(work, seat, number++);
            spool.tasks().draft(seat.node().host(), task);
            arguments.addAll(List.of(seat.node().host(), task.name(), seat.label()));
        }
        session.becomeRelay(arguments);
    }

    RankTable rankTable() {
        Ranks ranks = job.spec().resources().ranks();
        if (ranks == null) {
            throw refusal("this job is not a run file's");
        }
        return RankTable.of(spool.ledger().refresh(), ranks, attempt.slices());
    }

    String share(byte[] plan, byte[] topology) {
        return spool.tasks().share(attempt.id(), plan, topology);
    }

    List<NodeFile.Line> nodeFile() {
        return NodeFile.lines(job.spec().resources(), attempt.slices());
    }

    List<NodeFile.Line> chunks() {
        return NodeFile.chunks(job.spec().resources(), attempt.slices());
    }

    /** The script's first. */
    List<String> hosts() {
        return attempt.parts().stream().map(Attempt.Part::host).toList();
    }

    private static RunningJob find(Session session, OpenSpools spools) {
        String shown = session.variable("PBS_JOBID")
                .orElseThrow(() -> refusal("PBS_JOBID is not set; this command works only inside a job"));
        JobId id = JobId.parse(shown.replaceFirst("\\..*", ""))
                .orElseThrow(() -> refusal("PBS_JOBID is no job's id: " + Names.brief(shown)));
        Address address = Address.of(session);
        Spool spool = spools.open(address).orElseThrow(address::noSpool);
        Job job = launched(spool.ledger().refresh(), id)
                .or(() -> launched(spool.secondLook(), id))
                .orElseThrow(() -> refusal("job %s is not running".formatted(Names.brief(shown))));
        Attempt attempt = Objects.requireNonNull(job.attempt());
        if (job.owner().uid() != session.user().uid()) {
            throw refusal("job %s belongs to %s".formatted(shown, job.owner().name()));
        }
        String current = Integer.toString(attempt.id().number());
        if (attempt.ending()
                || !session.variable("SYMQ_ATTEMPT").orElse(current).equals(current)) {
            throw refusal("this run of job %s is being ended, so no task can start".formatted(shown));
        }
        return new RunningJob(session, spool, job, attempt);
    }

    private static Optional<Job> launched(State state, JobId id) {
        return state.job(id)
                .filter(job -> job.attempt() != null && job.attempt().launched());
    }

    private Task task(Work work, Seat seat, int number) {
        Map<String, String> variables = new LinkedHashMap<>(session.environment());
        String node = Integer.toString(hosts().indexOf(seat.node().host()));
        variables.put("PBS_NODENUM", node);
        if (job.spec().dialect() == Dialect.SLURM) {
            variables.put("SLURM_NODEID", node);
        }
        variables.put("PBS_VNODENUM", Integer.toString(seat.line()));
        variables.put("PBS_TASKNUM", Integer.toString(number));
        variables.put("NCPUS", Integer.toString(seat.node().chunk().ompThreads()));
        variables.putAll(seat.variables());
        TaskChecks.requireFits(work.words(), variables);
        return new Task(
                attempt.id(),
                spool.tasks().newKey(),
                work.words(),
                work.throughShell(),
                TaskChecks.directory(session),
                variables,
                session.umask(),
                work.input() && number == FIRST_TASK);
    }

    static Failure refusal(String message) {
        return new Failure(Failure.GENERAL, message);
    }
}
