package symq.cli.command;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import symq.cli.Cluster;
import symq.model.State;
import symq.model.job.JobId;
import symq.model.request.Refusal;

/** Finds the jobs that one command's operands name, taking a second look at the spool at most once. */
public final class JobLookup {
    private static final Pattern ID = Pattern.compile("(\\d+(?:\\[[\\d,:-]*])?)(?:\\.([^@\\s]+))?(?:@(\\S+))?");

    private final Cluster cluster;
    private State state;
    private boolean refreshed;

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
        Matcher parts = ID.matcher(operand.strip());
        if (!parts.matches()) {
            throw new Failure(Failure.GENERAL, "illegally formed job identifier: " + Failure.brief(operand));
        }
        Optional<JobId> id = known(parts);
        if (id.isEmpty() && !refreshed) {
            refreshed = true;
            state = cluster.freshState();
            id = known(parts);
        }
        boolean bare = parts.group(2) == null && parts.group(3) == null;
        return id.orElseThrow(() -> about(
                Refusal.Code.UNKNOWN_JOB,
                bare ? parts.group() + "." + state.site().name() : parts.group()));
    }

    /** PBS's {@code message id}. */
    public static Failure about(Refusal.Code code, String shownId) {
        return new Failure(code.exitStatus(), code.message() + " " + Failure.brief(shownId));
    }

    /** Whether this can follow an {@code @}. Tools put a host there, as a PBS server is one. */
    public static boolean isServer(String name, State state) {
        return name.equalsIgnoreCase(state.site().name())
                || state.host(name).isPresent()
                || state.site().declares(name);
    }

    private Optional<JobId> known(Matcher parts) {
        boolean ours = (parts.group(2) == null
                        || parts.group(2).equalsIgnoreCase(state.site().name()))
                && (parts.group(3) == null || isServer(parts.group(3), state));
        return JobId.parse(parts.group(1)).filter(id -> ours && (state.job(id).isPresent() || state.hasFinished(id)));
    }
}
