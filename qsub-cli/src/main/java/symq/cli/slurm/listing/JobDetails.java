package symq.cli.slurm.listing;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.slurm.view.ExitCode;
import symq.cli.slurm.view.JobSize;
import symq.cli.slurm.view.JobTimes;
import symq.cli.slurm.view.Reasons;
import symq.cli.slurm.view.ReservationText;
import symq.cli.slurm.view.TaskRanges;
import symq.cli.slurm.view.TimeFormat;
import symq.cli.status.job.JobFacts;
import symq.model.job.ArraySpec;
import symq.model.job.Job;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.payload.Payload;
import symq.model.state.State;
import symq.spool.disk.Account;
import symq.spool.disk.UserDatabase;

/** What one listing shows of its jobs beyond their own records. Each thing is read only if it is asked for. */
public final class JobDetails {
    /** What Slurm puts for the index in the name of a file that belongs to no one task. */
    private static final String NO_INDEX = "4294967294";

    /** One step of a job's own priority outweighs so many places in line. */
    private static final long PLACES = 1 << 20;

    private static final long USUAL_PRIORITY = 1L << 31;

    public final State state;
    public final JobSize sizes;
    public final JobTimes times;
    public final Reasons reasons;
    public final TimeFormat timeFormat;
    final TaskRanges taskRanges;

    private final Cluster cluster;
    private final long oldestNumber;
    private final Map<Integer, Optional<Account>> accounts = new HashMap<>();

    // A row's fields, and an array's rows, share a payload. Only one is kept, since it may be large.
    private @Nullable PayloadRef lastRead;
    private Optional<Payload> lastPayload = Optional.empty();

    public JobDetails(Caller caller, Cluster cluster, State state) {
        this.cluster = cluster;
        this.state = state;
        var facts = new JobFacts(cluster, state, cluster.now());
        sizes = new JobSize(state);
        times = new JobTimes(facts);
        reasons = new Reasons(state, facts.now());
        timeFormat = TimeFormat.of(caller, facts.now());
        taskRanges = TaskRanges.of(caller);
        oldestNumber = state.jobs().isEmpty()
                ? state.nextJobNumber()
                : state.jobs().iterator().next().id().number();
    }

    /** 0 if it is held, as in Slurm. Otherwise it orders jobs by their own priority, and then by age. */
    public long priority(Job job) {
        return job.holds().isEmpty()
                ? USUAL_PRIORITY
                        + job.demand().priority() * PLACES
                        - Math.clamp(job.id().number() - oldestNumber, -PLACES / 2, PLACES / 2 - 1)
                : 0;
    }

    /** The reservation that it was submitted to; empty if none. */
    public String reservation(Job job) {
        return state.agenda().behind(job.queue()).map(ReservationText::name).orElse("");
    }

    /** How many of its array's tasks may run at once; null for no limit. */
    public @Nullable Integer throttle(Job job) {
        Job array = job.id().isTask() ? state.job(job.id().array()).orElse(job) : job;
        return array.kind() instanceof ArraySpec spec ? spec.most() : null;
    }

    /** The highest of its steps' exit codes. */
    public ExitCode worstStep(Job job) {
        return cluster.steps(job).stream()
                .flatMap(step -> Stream.ofNullable(step.ending()))
                .map(ExitCode::of)
                .max(Comparator.comparingInt(ExitCode::waitStatus))
                .orElse(ExitCode.NONE);
    }

    public static String groupName(Job job) {
        List<String> groups = job.owner().groups();
        return groups.isEmpty() ? job.owner().name() : groups.getFirst();
    }

    /** That of its owner, if this host knows the account. */
    public String groupId(Job job) {
        return accounts.computeIfAbsent(job.owner().uid(), UserDatabase::withUid)
                .map(account -> Integer.toUnsignedString(account.gid()))
                .orElse("N/A");
    }

    public String workDirectory(Job job) {
        return job.spec().origin().workDirectory();
    }

    /** Its script's path or its program, and the arguments. Empty if it has neither, or they cannot be read. */
    public String command(Job job) {
        // An interactive job's own program only keeps its place.
        return payload(job)
                .filter(_ -> !job.spec().isInteractive())
                .map(payload -> switch (payload.program()) {
                    case Payload.Command(var words) -> String.join(" ", words);
                    case Payload.Script script
                    when !payload.sources().isEmpty() ->
                        Stream.concat(Stream.of(payload.sources().getFirst()), script.arguments().stream())
                                .collect(Collectors.joining(" "));
                    default -> payload.sources().stream().findFirst().orElse("");
                })
                .orElse("");
    }

    public String stdout(Job job) {
        return path(job, job.output().stdoutTarget());
    }

    public String stderr(Job job) {
        return path(job, job.output().stderrTarget());
    }

    public String stdin(Job job) {
        return path(job, requireNonNullElse(job.output().stdin(), "/dev/null"));
    }

    private String path(Job job, String template) {
        return Output.expand(
                job.id().isTask() ? template : Output.fill(template, Output.INDEX, NO_INDEX),
                job.id(),
                state.site().name());
    }

    private Optional<Payload> payload(Job job) {
        if (job.outcome() != null) {
            return Optional.empty();
        }
        if (!job.payload().equals(lastRead)) {
            lastPayload = cluster.payload(job);
            lastRead = job.payload();
        }
        return lastPayload;
    }
}
