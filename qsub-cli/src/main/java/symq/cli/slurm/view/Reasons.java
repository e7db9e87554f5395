package symq.cli.slurm.view;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.dependency.Dependency;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.job.JobKind;
import symq.model.outcome.Outcome;
import symq.model.state.SimilarJobs;
import symq.model.state.State;
import symq.planner.rules.Wait;
import symq.planner.scheduling.PolicyPlanner;

/** Why each job is in its state, in a word. For one listing. */
public final class Reasons {
    private static final Comparator<Job> BY_TURN =
            Comparator.comparingInt((Job job) -> -job.demand().priority()).thenComparing(Job::id);

    /** A listing that asks of more jobs than this is taken to be of a deep queue. */
    private static final int ASKED_SINGLY = 100;

    private final State state;
    private final Instant now;
    private final Map<String, Optional<JobId>> firstInQueue = new HashMap<>();
    private final Map<JobId, Set<Integer>> stalledTasks = new HashMap<>();
    private final Map<Long, String> plannedByNumber = new HashMap<>();
    private @Nullable Function<Job, Wait> planner;
    private boolean askedByKind;

    public Reasons(State state, Instant now) {
        this.state = state;
        this.now = now;
    }

    public String of(Job job) {
        Outcome outcome = job.outcome();
        if (outcome != null) {
            return outcome.exitStatus() == null ? heldBy(job).orElse(ReasonWords.NONE) : ReasonWords.of(outcome);
        }
        if (JobState.of(job) != JobState.PENDING) {
            return ReasonWords.NONE;
        }
        return heldBy(job).orElseGet(() -> inLine(job));
    }

    /** Of one of the array's tasks that has not started, or never did. */
    public String ofTask(Job array, int index) {
        if (array.outcome() != null) {
            return heldBy(array).orElse(ReasonWords.NONE);
        }
        if (array.holds().isEmpty() && array.waits().conditions().holdBackTask(index)) {
            return ReasonWords.dependency(stalledTasks
                    .computeIfAbsent(array.id(), _ -> stalledIn(array))
                    .contains(index));
        }
        return of(array);
    }

    /** A condition that is still open although its job has ended will stay so. */
    private Set<Integer> stalledIn(Job array) {
        return array.waits().open().stream()
                .filter(condition -> condition.isForOneTask() && state.hasFinished(condition.job()))
                .map(Dependency::count)
                .collect(Collectors.toSet());
    }

    private Optional<String> heldBy(Job job) {
        if (!job.holds().isEmpty()) {
            return Optional.of(
                    job.holds().size() == 1 && job.holds().getFirst() == Hold.USER
                            ? ReasonWords.HELD_BY_USER
                            : "JobHeldAdmin");
        }
        if (job.waits().holdsBack()) {
            return Optional.of(ReasonWords.dependency(job.waits().never() != null));
        }
        Instant notBefore = job.demand().notBefore();
        return job.spec().isRecurring() || (notBefore != null && notBefore.isAfter(now))
                ? Optional.of(ReasonWords.BEGIN_TIME)
                : Optional.empty();
    }

    /** In Slurm only the first in a partition waits for resources, and the rest wait for that one. */
    private String inLine(Job job) {
        String reason = planned(job);
        boolean behind = reason.equals(ReasonWords.RESOURCES)
                && firstInQueue
                        .computeIfAbsent(job.queue(), this::firstLackingRoom)
                        .filter(first -> !first.equals(job.id()))
                        .isPresent();
        return behind ? ReasonWords.PRIORITY : reason;
    }

    private String planned(Job job) {
        if (job.id().isTask()) {
            return ask(job);
        }
        if (!askedByKind && plannedByNumber.size() >= ASKED_SINGLY) {
            askedByKind = true;
            lines().forEach(this::askForAll);
        }
        return plannedByNumber.computeIfAbsent(job.id().number(), _ -> ask(job));
    }

    /** What stops one job stops those of its kind behind it. An array may have reasons of its own. */
    private void askForAll(SimilarJobs similar) {
        String reason = ReasonWords.NONE;
        for (Job job : similar) {
            if (job.kind() instanceof JobKind.Single) {
                reason = reason.equals(ReasonWords.NONE) ? ask(job) : reason;
                plannedByNumber.put(job.id().number(), reason);
            }
        }
    }

    private String ask(Job job) {
        if (planner == null) {
            planner = new PolicyPlanner().reasons(state, now);
        }
        return job.wantsStart() ? ReasonWords.of(planner.apply(job).cause()) : ReasonWords.NONE;
    }

    private Stream<SimilarJobs> lines() {
        return state.usersWaiting().stream().flatMap(uid -> state.lineOf(uid).stream());
    }

    private Optional<JobId> firstLackingRoom(String queue) {
        return lines().filter(similar -> similar.first().queue().equals(queue))
                .flatMap(similar -> similar.stream()
                        .filter(job -> !state.startable(job, 1).isEmpty()
                                && !planned(job).equals(ReasonWords.NONE))
                        .findFirst()
                        .stream())
                .sorted(BY_TURN)
                .filter(job -> planned(job).equals(ReasonWords.RESOURCES))
                .map(Job::id)
                .findFirst();
    }
}
