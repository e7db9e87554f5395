package symq.cli;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import symq.accounting.Accounts;
import symq.accounting.Progress;
import symq.model.JobId;
import symq.model.event.Happening;
import symq.model.host.Report;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.outcome.Step;
import symq.model.payload.Payload;
import symq.model.payload.ProcessLimits;
import symq.model.request.Answer;
import symq.model.request.Request;
import symq.model.state.State;
import symq.spool.ledger.HistorySearch;

/**
 * The cluster, as a command sees it. Any method may throw {@code SpoolException}, whose message is fit for users;
 * its subclass {@code OutcomeUnknownException} means that the change may have been made.
 */
public interface Cluster {
    /** This host's name in the cluster. */
    String host();

    Instant now();

    /** The state at the spool's head. Where no personal spool has been made yet, {@link State#EMPTY}. */
    State state();

    /** The state after a second look, for a command that is about to call an id unknown. */
    State freshState();

    /** For showing only: with the hosts that have fallen silent while no manager was alive to record that. */
    default State withUnrecordedSilence(State state) {
        return state;
    }

    /** For showing hosts. Where no spool has been made yet, the site that a first submission here would make. */
    default State hostsToShow() {
        return withUnrecordedSilence(state());
    }

    /**
     * Makes a personal spool, and starts or revives this host's daemon, if either is called for.
     *
     * @return a warning for the user, if no daemon will run what is submitted
     */
    Optional<String> prepareToSubmit();

    /**
     * On a personal spool, replaces this host's daemon if that could not give a job these limits. Call before reading
     * any input, as the command may start again.
     *
     * @return a warning, if it still cannot
     */
    default Optional<String> makeRoomFor(ProcessLimits limits) {
        return Optional.empty();
    }

    /** Returns once the job is durable, or refused. */
    Answer submit(JobSpec spec, boolean held, Payload payload);

    /** Returns once the change is durable, or refused. */
    Answer ask(Request request);

    /**
     * Tells these jobs' processes on this host to end, without touching the spool: for when it cannot be written.
     *
     * @return the jobs that were running here
     */
    List<JobId> killLocally(List<JobId> jobs);

    /** A job for which {@link State#hasFinished} is true. */
    Optional<Job> finished(JobId id);

    /** Every finished job, roughly in the order that they ended. */
    void forEachFinished(Consumer<Job> action);

    /** The finished jobs that the search finds, in the same order. The history before it begins costs nothing. */
    default void searchFinished(HistorySearch search, Consumer<Job> action) {
        forEachFinished(job -> {
            if (search.finds(job)) {
                action.accept(job);
            }
        });
    }

    /** Those of an array's tasks that started and have finished. */
    List<Job> finishedTasks(JobId array);

    /** What the ledger says has happened to a job, in order. */
    List<Happening> story(JobId id);

    /** The same for all jobs and tasks whose ids have these numbers, in one pass over the ledger. */
    List<Happening> stories(Set<Long> numbers);

    /** Empty once the job has finished, or if the caller may not read it. */
    Optional<Payload> payload(Job job);

    /** A handler's last report, which has the usage of running jobs. */
    Optional<Report> report(String host);

    /** The steps of a job's current attempt, or of a finished job's last, by number. Running ones have their usage so far. */
    default List<Step> steps(Job job) {
        return List.of();
    }

    /**
     * Usage up to the ledger's head; empty where no spool has been made. The command may first be started again in a
     * JVM of its own, so call this before reading, writing or changing anything.
     *
     * @param afresh whether to discard this host's index first
     */
    Optional<Accounts> accounts(Progress progress, boolean afresh);

    /** Waits until the state may have moved on from {@code seen}, or for {@code atMost}. */
    void awaitChange(State seen, Duration atMost);
}
