package symq.app.tasks;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.app.locate.Address;
import symq.app.locate.OpenSpools;
import symq.app.session.Session;
import symq.app.tasks.mpi.MpiPrefix;
import symq.app.tasks.mpi.MpiType;
import symq.cli.command.Failure;
import symq.handler.environment.NodeFile;
import symq.handler.shepherd.ScratchDisk;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.host.Task;
import symq.model.job.Attempt;
import symq.model.job.Dialect;
import symq.model.job.Job;
import symq.model.resource.Ranks;
import symq.model.resource.Slice;
import symq.model.state.State;
import symq.model.text.Names;
import symq.model.text.OsText;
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

    MpiPrefix mpiPrefix(MpiType type, List<Seat> seats) {
        List<String> hosts = seats.stream().map(seat -> seat.node().host()).toList();
        return MpiPrefix.of(type, attempt.id(), hosts, session.environment(), spool.tasks()::newKey);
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

    /** By host. An exclusive job holds more than its chunks ask for. */
    Map<String, Integer> heldProcessors() {
        return attempt.slices().stream()
                .collect(Collectors.toMap(
                        Slice::host, slice -> slice.processors().size(), Integer::sum));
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
        String directory = session.directory().orElseThrow(() -> refusal("the current directory is gone"));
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
        long size = Stream.of(work.words(), variables.keySet(), variables.values())
                .flatMap(Collection::stream)
                .mapToLong(text -> OsText.encode(text).length + 1L)
                .sum();
        if (size > Limits.ENVIRONMENT_BYTES) {
            throw refusal("a task's arguments and variables may take %d bytes, not %d"
                    .formatted(Limits.ENVIRONMENT_BYTES, size));
        }
        return new Task(
                attempt.id(),
                spool.tasks().newKey(),
                work.words(),
                work.throughShell(),
                isScratch(directory) ? null : directory,
                variables,
                session.umask(),
                work.input() && number == FIRST_TASK);
    }

    /** Whether it is the {@code TMPDIR} that the handler made, rather than one of the user's. */
    private boolean isScratch(String directory) {
        String besideNodeFile = session.variable("PBS_NODEFILE").orElse("").replaceFirst("[^/]*$", "tmp");
        return directory.equals(session.variable("TMPDIR").orElse(""))
                && (directory.equals(besideNodeFile) || ScratchDisk.holds(directory));
    }

    static Failure refusal(String message) {
        return new Failure(Failure.GENERAL, message);
    }
}
