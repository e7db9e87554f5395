package symq.app.admin.attach;

import java.time.Instant;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Failure;
import symq.model.User;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.site.Host;
import symq.model.state.State;
import symq.model.text.Names;

/**
 * Where {@code symq attach} is to start its program. Pure.
 *
 * @param state one in which the attempt runs
 */
record AttachTarget(State state, Attempt attempt, String host) {
    /**
     * @param namedHost null for the job's first
     * @throws Failure saying why the user cannot attach, and what to do
     */
    static AttachTarget of(State state, Job job, User user, @Nullable String namedHost, Instant now) {
        String shown = job.id().on(state.site().name());
        if (job.owner().uid() != user.uid()) {
            throw refusal(
                    "job %s belongs to %s, and only its owner can attach to it",
                    shown, job.owner().name());
        }
        Attempt attempt = runningAttempt(state, job, shown, now);
        String host = namedHost == null ? attempt.primary().host() : namedHost;
        if (attempt.partOn(host).isEmpty()) {
            String hosts = attempt.parts().stream().map(Attempt.Part::host).collect(Collectors.joining(", "));
            throw refusal(
                    "%s is not a host of job %s, which runs on %s%s",
                    Names.brief(host),
                    shown,
                    Names.brief(hosts),
                    state.host(host).isPresent() ? "" : "; a command goes after --");
        }
        Host.Contact contact = state.host(host).map(Host::contact).orElse(Host.Contact.LOST);
        return switch (contact) {
            case UP -> new AttachTarget(state, attempt, host);
            case STOPPED -> throw refusal("the daemon of host %s is stopped; symq start there lets you attach", host);
            case SILENT, LOST ->
                throw refusal("host %s is silent, so job %s cannot be reached there; see symq status", host, shown);
        };
    }

    String shown() {
        return attempt.id().job().on(state.site().name());
    }

    private static Attempt runningAttempt(State state, Job job, String shown, Instant now) {
        String argument = job.id().isTask() || job.id().isArray()
                ? "'" + job.id() + "'"
                : job.id().toString();
        if (job.outcome() != null) {
            throw refusal("job %s has finished; qstat --ended %s says how", shown, argument);
        }
        if (job.hasTasks()) {
            throw state.liveTasks(job.id()).stream()
                    .filter(task -> task.phase(now) == Job.Phase.RUNNING)
                    .findFirst()
                    .map(task ->
                            refusal("%s is an array; name one of its running tasks, such as '%s'", shown, task.id()))
                    .orElseGet(() -> refusal("%s is an array, and none of its tasks is running", shown));
        }
        if (job.spec().isRecurring()) {
            throw refusal("job %s recurs, and never runs itself; name one of its firings", shown);
        }
        Attempt attempt = job.attempt();
        if (attempt == null || attempt.stranded()) {
            throw refusal("job %s is not running; qstat --why %s says what it waits for", shown, argument);
        }
        if (attempt.ending()) {
            throw refusal("job %s is ending", shown);
        }
        if (job.suspended()) {
            throw refusal("job %s is suspended, so nothing can run in it until it goes on", shown);
        }
        return attempt;
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static Failure refusal(String pattern, Object... values) {
        return new Failure(Failure.GENERAL, pattern.formatted(values));
    }
}
