package symq.cli.slurm.cancel;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Gatherers;
import symq.cli.Cluster;
import symq.cli.command.Digits;
import symq.cli.slurm.view.JobState;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Recipients;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.state.State;
import symq.spool.store.SpoolException;

/** Sorts the targets into deletions and signals, and sends those. */
final class Delivery {
    /** How long a signal waits for jobs that may be about to start. Slurm tries for 95 s. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Cluster cluster;
    private final Messages messages;
    private final List<Target> doomed = new ArrayList<>();
    private final Map<Recipients, List<JobId>> signalled = new LinkedHashMap<>();

    Delivery(Cluster cluster, Messages messages) {
        this.cluster = cluster;
        this.messages = messages;
    }

    void carryOut(Action action, List<Target> targets) {
        State state = action.kills() ? cluster.state() : onceStarted(targets);
        for (Target target : targets) {
            messages.announce(action, target);
            if (target.step() == null && action.cancels()) {
                doomed.add(target);
            } else {
                sort(action, target, partsIn(state, target));
            }
        }
        delete(state);
        signalled.forEach((to, jobs) -> {
            var _ = askOfAll(jobs, some -> new Request.Signal(some, action.signal(), to));
        });
    }

    private static List<Target> partsIn(State state, Target target) {
        return state.jobOrTask(target.job().id())
                .map(job -> new Target(job, target.tasks(), target.step()).parts(state))
                .orElse(List.of());
    }

    /** A script may signal a job straight after submitting it. */
    private State onceStarted(List<Target> targets) {
        Instant deadline = cluster.now().plus(PATIENCE);
        while (true) {
            State state = cluster.state();
            Duration left = Duration.between(cluster.now(), deadline);
            if (!left.isPositive() || targets.stream().noneMatch(target -> mayStartSoon(state, target))) {
                return state;
            }
            cluster.awaitChange(state, left);
        }
    }

    private boolean mayStartSoon(State state, Target target) {
        List<Target> parts = partsIn(state, target);
        return target.step() == null
                && parts.stream().noneMatch(Delivery::isRunning)
                && parts.stream()
                        .anyMatch(part -> part.state() == JobState.RUNNING
                                || (part.job().wantsStart() && part.job().phase(cluster.now()) != Job.Phase.WAITING));
    }

    private static boolean isRunning(Target part) {
        Attempt attempt = part.job().attempt();
        return part.state() == JobState.RUNNING && attempt != null && attempt.launched();
    }

    private void sort(Action action, Target target, List<Target> parts) {
        String step = target.step();
        List<Target> running = parts.stream().filter(Delivery::isRunning).toList();
        if (parts.isEmpty()) {
            messages.absent(target.id(), step);
        } else if (step != null) {
            running.forEach(part -> sortStep(action, part, step));
        } else if (action.kills()) {
            running.forEach(part -> signal(part, action.to()));
            parts.stream().filter(part -> !isRunning(part)).forEach(doomed::add);
        } else if (running.isEmpty()) {
            messages.notRunning(target.id(), parts.getFirst().state());
        } else {
            running.forEach(part -> signal(part, action.to()));
        }
    }

    /** As in Slurm, only to cancel a step that is not running is an error. */
    private void sortStep(Action action, Target part, String step) {
        if (step.equals("batch")) {
            signal(part, Recipients.SCRIPT);
            return;
        }
        int number = Digits.between(step, 0, Recipients.Step.HIGHEST).orElse(-1);
        if (number >= 0 && (!action.kills() || isLive(part.job(), number))) {
            signal(part, new Recipients.Step(number));
        } else if (action.kills()) {
            messages.noSuchStep(part.id(), step);
        }
    }

    private boolean isLive(Job job, int number) {
        return cluster.steps(job).stream().anyMatch(step -> step.number() == number && step.running());
    }

    private void signal(Target part, Recipients to) {
        signalled.computeIfAbsent(to, _ -> new ArrayList<>()).add(part.job().id());
    }

    /** This host's daemon may be dead, and the job that is filling the spool may be the very one to delete. */
    private void delete(State state) {
        List<JobId> started = doomed.stream()
                .flatMap(target -> target.parts(state).stream())
                .filter(part -> part.job().attempt() != null)
                .map(part -> part.job().id())
                .toList();
        Set<Optional<JobId>> refused = new HashSet<>();
        try {
            var whole = new ArrayList<JobId>();
            // Waiting tasks go first, or they would start in the room that the others leave.
            for (Target target : doomed) {
                Indices tasks = target.tasks();
                if (tasks == null) {
                    whole.add(target.job().id());
                } else {
                    refused.addAll(ask(new Request.DeleteTasks(target.job().id(), tasks, false)));
                }
            }
            refused.addAll(askOfAll(whole, jobs -> new Request.Delete(jobs, false)));
        } catch (SpoolException trouble) {
            cluster.killLocally(started).forEach(job -> messages.stoppedLocally(job, cluster.host()));
            throw trouble;
        }
        List<JobId> deleted = started.stream()
                .filter(job -> !refused.contains(Optional.of(job)) && !refused.contains(Optional.of(job.array())))
                .toList();
        if (!deleted.isEmpty() && !refused.contains(Optional.<JobId>empty())) {
            var _ = cluster.killLocally(deleted);
        }
    }

    private List<Optional<JobId>> askOfAll(List<JobId> jobs, Function<List<JobId>, Request> request) {
        return jobs.stream()
                .gather(Gatherers.windowFixed(Limits.JOBS_PER_REQUEST))
                .flatMap(some -> ask(request.apply(some)).stream())
                .toList();
    }

    /** The job of each refusal; empty for one that names none. */
    private List<Optional<JobId>> ask(Request request) {
        List<Refusal> refusals = cluster.ask(request).refusals();
        refusals.forEach(refusal -> messages.refused(refusal, request instanceof Request.Signal));
        return refusals.stream()
                .map(refusal -> Optional.ofNullable(refusal.job()))
                .toList();
    }
}
