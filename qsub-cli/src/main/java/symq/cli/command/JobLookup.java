package symq.cli.command;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import symq.cli.Cluster;
import symq.cli.wording.PbsError;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.job.Job;
import symq.model.state.State;
import symq.model.text.Names;

/** Finds the jobs that one command's operands name, taking a second look at the spool at most once. */
public final class JobLookup {
    private static final Pattern ID = Pattern.compile("(\\d+(?:\\[[\\d,:-]*])?)(?:\\.([^@\\s]+))?(?:@(\\S+))?");

    private static final Pattern RANGE = Pattern.compile("(\\d+)\\[([\\d,:-]+)](.*)");

    /** A task as Slurm writes it, and as {@code SLURM_JOB_ID} has it. */
    private static final Pattern SLURM_TASK = Pattern.compile("^(\\d+)_(?:(\\d+)|\\[([\\d,:-]+)])");

    private final Cluster cluster;
    private State state;
    private boolean refreshed;

    /** @param range for {@code 12[1-5]}, whose {@code id} is that of the array */
    public record Named(JobId id, @Nullable Indices range) {}

    public JobLookup(Cluster cluster) {
        this.cluster = cluster;
        this.state = cluster.state();
    }

    /** The state in which the last id was found. */
    public State state() {
        return state;
    }

    /**
     * The id of a live or finished job, from {@code 12}, {@code 12.lab} or either with {@code @lab}.
     *
     * @throws Failure if the text is no id, or names no job of this site
     */
    public JobId find(String operand) {
        Matcher parts = ID.matcher(inPbsForm(operand));
        if (!parts.matches()) {
            throw new Failure(Failure.GENERAL, "illegally formed job identifier: " + Names.brief(operand));
        }
        Optional<JobId> id = known(parts);
        if (id.isEmpty() && !refreshed) {
            refreshed = true;
            state = cluster.freshState();
            id = known(parts);
        }
        boolean bare = parts.group(2) == null && parts.group(3) == null;
        return id.orElseThrow(() -> about(
                PbsError.UNKNOWN_JOB, bare ? parts.group() + "." + state.site().name() : parts.group()));
    }

    /** As {@link #find}, but the operand may also be a range of tasks. */
    public Named named(String operand) {
        Matcher range = RANGE.matcher(inPbsForm(operand));
        if (!range.matches() || range.group(2).chars().allMatch(Character::isDigit)) {
            return new Named(find(operand), null);
        }
        try {
            Indices indices = Indices.parse(range.group(2));
            if (!indices.quickToSiftBy()) {
                throw new Failure(
                        Failure.GENERAL,
                        Names.brief(operand) + ": ranges with steps may name " + Limits.TASKS_NAMED_SINGLY
                                + " tasks at most");
            }
            return new Named(find(range.group(1) + "[]" + range.group(3)), indices);
        } catch (IllegalArgumentException wrong) {
            throw new Failure(
                    Failure.GENERAL,
                    "illegally formed job identifier: " + Names.brief(operand) + ": " + wrong.getMessage());
        }
    }

    /** The job, in whatever state, for an id that was found here. */
    public Job job(JobId id) {
        return liveOrFinished(cluster, state, id)
                .orElseThrow(
                        () -> about(PbsError.UNKNOWN_JOB, id.on(state.site().name())));
    }

    /** From the state, or else from the history. */
    public static Optional<Job> liveOrFinished(Cluster cluster, State state, JobId id) {
        return state.jobOrTask(id)
                .or(() -> Optional.ofNullable(state.past(id, cluster::finished).job()));
    }

    /** The array's indices in this range, of which there must be one. */
    public Indices tasksIn(JobId array, Indices range) {
        Indices tasks = job(array).indices().within(range);
        if (tasks.none()) {
            throw about(PbsError.UNKNOWN_JOB, shown(array, range));
        }
        return tasks;
    }

    public String shown(JobId array, Indices range) {
        return array.number() + "[" + range + "]." + state.site().name();
    }

    /** PBS's {@code message id}. */
    public static Failure about(PbsError code, String shownId) {
        return new Failure(code.exitStatus(), code.message() + " " + Names.brief(shownId));
    }

    /** Whether this can follow an {@code @}. Tools put a host there, as a PBS server is one. */
    public static boolean isServer(String name, State state) {
        return name.equalsIgnoreCase(state.site().name())
                || state.host(name).isPresent()
                || state.site().declares(name);
    }

    private static String inPbsForm(String operand) {
        return SLURM_TASK.matcher(operand.strip()).replaceFirst("$1[$2$3]");
    }

    private Optional<JobId> known(Matcher parts) {
        boolean ours = (parts.group(2) == null
                        || parts.group(2).equalsIgnoreCase(state.site().name()))
                && (parts.group(3) == null || isServer(parts.group(3), state));
        return JobId.parse(parts.group(1))
                .map(state::resolve)
                .filter(id -> ours && (state.jobOrTask(id).isPresent() || state.hasFinished(id)));
    }
}
