package symq.cli.submit;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.UsersTerminal;
import symq.cli.waiting.Waiter;
import symq.model.JobId;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.request.Request;
import symq.model.state.State;

/**
 * Stays with an interactive job from its submission to its end, and deletes it if its user leaves first.
 *
 * @param stagesOut whether the job goes on after its program, which with no error file only {@code qsub} can tell of
 */
record InteractiveWaiter(
        Caller caller, Cluster cluster, Interactive link, JobId id, String siteName, boolean stagesOut) {
    private static final String TOKEN = "interactive";
    private static final String STAGES_OUT = "+stage-out";
    private static final Duration POLL = Duration.ofMillis(100);
    private static final int POLLS_PER_REVIVAL = 50;

    /** Between the end of the program and the record of the job's end, which a stopped daemon would never make. */
    private static final Duration FOR_THE_RECORD = Duration.ofSeconds(3);

    /** Only the record says why a job was killed. */
    private static final Duration FOR_THE_REASON = Duration.ofSeconds(30);

    private static final int HUNG_UP = 129;

    /** Empty for the token of another kind of waiting. */
    static Optional<InteractiveWaiter> resume(Caller caller, Cluster cluster, String token) {
        List<String> words = List.of(token.split(" ", -1));
        if (!words.getFirst().equals(TOKEN)) {
            return Optional.empty();
        }
        JobId id = JobId.parse(words.get(1)).orElseThrow();
        return Optional.of(new InteractiveWaiter(
                caller,
                cluster,
                Interactive.claim(caller, words.get(3)),
                id,
                words.get(2),
                words.contains(STAGES_OUT)));
    }

    int awaitEnd() {
        // Both are remembered, and cannot be asked of a caller who has gone.
        var _ = caller.user();
        var _ = cluster.host();
        try {
            if (caller.resumed().isEmpty()) {
                caller.print("qsub: waiting for job " + shown() + " to start\n");
            }
            caller.resumeWith(
                    String.join(" ", TOKEN, id.toString(), siteName, link.key(), stagesOut ? STAGES_OUT : ""));
            return conclude(attend());
        } catch (Caller.Gone gone) {
            if (!link.terminal().willResume()) {
                delete();
            }
            throw gone;
        }
    }

    /** Gives the program's status, if it is known. */
    private int attend() {
        int status = UsersTerminal.IN_USE;
        for (long polls = 1; status == UsersTerminal.IN_USE; polls++) {
            caller.flush();
            State state = state(polls);
            if (state.hasFinished(id)) {
                break;
            }
            Attempt attempt = state.job(id).map(Job::attempt).orElse(null);
            if (attempt != null && attempt.launched()) {
                status = link.terminal().attend(attempt.id() + "." + link.key(), shown());
            } else {
                cluster.awaitChange(state, POLL);
            }
        }
        link.terminal().release();
        return status;
    }

    private State state(long polls) {
        if (polls % POLLS_PER_REVIVAL == 0) {
            var _ = cluster.prepareToSubmit();
        }
        return cluster.state();
    }

    private int conclude(int programsStatus) {
        if (programsStatus < 0) {
            delete();
        }
        int status = programsStatus < 0 ? HUNG_UP : programsStatus;
        boolean staging = stagesOut && programsStatus >= 0;
        Instant deadline = cluster.now().plus(status < HUNG_UP ? FOR_THE_RECORD : FOR_THE_REASON);
        State state = cluster.state();
        while (!staging && !state.hasFinished(id) && cluster.now().isBefore(deadline)) {
            caller.flush();
            cluster.awaitChange(state, POLL);
            state = cluster.state();
        }
        caller.print("\n");
        if (staging) {
            caller.print("qsub: waiting for job " + shown() + " to stage out\n");
        }
        if (staging || state.hasFinished(id)) {
            status = new Waiter(caller, cluster, id, siteName, List.of()).awaitEnd();
        }
        caller.print("qsub: job " + shown() + " completed\n");
        return status;
    }

    private void delete() {
        if (!cluster.state().hasFinished(id)) {
            var _ = cluster.ask(new Request.Delete(List.of(id), false));
        }
    }

    private String shown() {
        return id.on(siteName);
    }
}
