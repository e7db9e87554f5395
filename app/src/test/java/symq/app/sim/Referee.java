package symq.app.sim;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import symq.handler.Claim;
import symq.model.State;
import symq.model.host.Orders;
import symq.model.job.ArraySpec;
import symq.model.job.Attempt;
import symq.model.job.AttemptId;
import symq.model.job.Dependency;
import symq.model.job.ExitStatus;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.job.JobSpec;
import symq.model.job.PartEnd;
import symq.model.site.Host;
import symq.spool.Spool;
import symq.spool.store.SpoolException;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;

/** Checks promises 1 to 6, arrays and dependencies against what users were told and what really ran, as each thing happens. */
final class Referee {
    /** What became of one launch. A null status with {@code over} means that its host lost power. */
    private static final class Run {
        final String host;
        final Claim claim;
        boolean over;
        Integer status;

        Run(String host, Claim claim) {
            this.host = host;
            this.claim = claim;
        }
    }

    private final World world;
    private final Map<JobId, String> accepted = new HashMap<>();
    private final Map<String, JobSpec> asked = new HashMap<>();
    private final Set<JobId> maybeDeleted = new HashSet<>();
    private final Set<String> refused = new HashSet<>();
    private final Map<String, JobId> inLedger = new HashMap<>();
    private final Map<JobId, Integer> attemptsWhenDeleted = new HashMap<>();
    private final Map<AttemptId, Run> runs = new LinkedHashMap<>();
    private final Set<String> everLost = new HashSet<>();
    private final Set<JobId> finished = new HashSet<>();
    private Spool spool;
    private State state = State.EMPTY;
    private long headChanges;
    private int dependentLaunches;

    Referee(World world) {
        this.world = world;
    }

    State state() {
        return state;
    }

    int launches() {
        return runs.size();
    }

    int taskLaunches() {
        return (int)
                runs.keySet().stream().filter(attempt -> attempt.job().isTask()).count();
    }

    int dependentLaunches() {
        return dependentLaunches;
    }

    boolean allQuiet() {
        return state.jobs().isEmpty() && runs.values().stream().allMatch(run -> run.over);
    }

    /** Faults may fail any call, but must never make the spool look damaged. */
    void tolerate(SpoolException failure) {
        require(
                !failure.getMessage().matches(".*(damaged|cannot be replayed|does not follow).*"),
                failure.getMessage());
    }

    void submitting(JobSpec spec) {
        asked.put(spec.name(), spec);
    }

    void accepted(String name, JobId id) {
        require(accepted.put(id, name) == null, "promise 1: id %s was given twice", id);
        look();
        require(id.equals(inLedger.get(name)), "promise 1: %s is not job %s in the ledger", name, id);
    }

    void refused(String name) {
        refused.add(name);
        require(!inLedger.containsKey(name), "promise 1: %s failed, yet left a job", name);
    }

    /** Said first, since a request may take effect and never be answered. */
    void deleting(JobId id) {
        maybeDeleted.add(id);
    }

    void deleted(JobId id) {
        look();
        parts(id)
                .forEach(part -> attemptsWhenDeleted.putIfAbsent(part, job(part).attempts()));
    }

    void launched(String host, Orders.Order order) {
        look();
        AttemptId attempt = order.attempt();
        var run = new Run(host, Claim.of(order, host));
        runs.forEach((other, earlier) -> {
            require(!other.equals(attempt), "promise 3: attempt %s started twice", attempt);
            require(
                    earlier.over || !earlier.host.equals(host) || !earlier.claim.overlaps(run.claim),
                    "promise 2: %s and %s share a processor",
                    other,
                    attempt);
            if (other.job().equals(attempt.job())) {
                require(order.spec().rerunnable(), "promise 3: job %s has -r n and ran twice", attempt.job());
                String older = other.number() < attempt.number() ? earlier.host : host;
                require(earlier.over || everLost.contains(older), "promise 3: %s and %s overlap", other, attempt);
            }
        });
        require(
                attempt.number() <= attemptsWhenDeleted.getOrDefault(attempt.job(), Integer.MAX_VALUE),
                "promise 4: %s started after qdel",
                attempt);
        checkMayStart(attempt.job(), asked.get(order.spec().name()));
        runs.put(attempt, run);
    }

    void killed(AttemptId id) {
        look();
        Job job = job(id.job());
        Attempt current = job.attempt();
        boolean wanted =
                job.outcome() == null && current != null && current.id().equals(id) && !current.ending();
        boolean rebooted = wanted
                && !current.primary()
                        .incarnation()
                        .equals(node(current.primary().host()).workplace.incarnation());
        require(!wanted || rebooted, "promise 5: %s was killed for no reason", id);
    }

    void ended(AttemptId id, Integer status) {
        runs.get(id).over = true;
        runs.get(id).status = status;
    }

    /** After a power loss: whatever was acknowledged or launched must still be in the ledger. */
    void readAgain() {
        spool = null;
        state = State.EMPTY;
        inLedger.clear();
        finished.clear();
        look();
        accepted.forEach((id, name) -> require(id.equals(inLedger.get(name)), "promise 1: job %s is lost", id));
        runs.keySet()
                .forEach(attempt -> require(
                        attempt.job().number() < state.nextJobNumber()
                                && job(attempt.job()).attempts() >= attempt.number(),
                        "promise 3: the ledger has forgotten that %s started",
                        attempt));
    }

    /** Reads what has been committed since the last look. */
    void look() {
        if (headChanges == world.server.headChanges()) {
            return;
        }
        headChanges = world.server.headChanges();
        boolean following = spool != null;
        spool = following ? spool : open();
        State before = state;
        state = spool.ledger().refresh();
        for (long number = before.nextJobNumber(); number < state.nextJobNumber(); number++) {
            JobId plain = JobId.of(number);
            noteSubmission(state.job(state.resolve(plain))
                    .or(() -> spool.ledger().finished(plain))
                    .orElseGet(() -> job(plain.array())));
        }
        state.hosts().forEach(this::noteContact);
        for (JobId id : inLedger.values()) {
            if (state.hasFinished(id) && finished.add(id) && following) {
                checkEndOfAll(job(id));
            }
        }
    }

    void checkAtTheEnd() {
        List<String> problems = open().verify().problems();
        require(problems.isEmpty(), "verify: %s", problems);
        require(finished.containsAll(accepted.keySet()), "promise 1: an accepted job never finished");
    }

    private void noteSubmission(Job job) {
        String name = job.spec().name();
        require(inLedger.put(name, job.id()) == null, "promise 1: %s became two jobs", name);
        require(!refused.contains(name), "promise 1: %s failed, yet left a job", name);
    }

    private void noteContact(Host host) {
        if (host.contact() == Host.Contact.LOST) {
            everLost.add(host.name());
            require(!node(host.name()).isCleanlyStopped(), "promise 5: %s stopped cleanly, yet timed out", host.name());
        }
    }

    private void checkMayStart(JobId id, JobSpec spec) {
        ArraySpec array = spec.array();
        require(array == null ? !id.isTask() : array.indices().has(id.index()), "nobody asked for %s", id);
        if (array != null && array.most() != null) {
            require(state.liveTasks(id.array()).size() <= array.most(), "%s started beyond its array's limit", id);
        }
        for (Dependency dependency : dependencies(spec)) {
            dependentLaunches++;
            for (JobId target : parts(dependency.job())) {
                require(state.hasFinished(target), "%s started before %s had finished", id, target);
                require(
                        dependency.kind() == Dependency.Kind.AFTERANY || reallySucceeded(target),
                        "%s started, yet %s did not succeed",
                        id,
                        target);
            }
        }
    }

    private boolean reallySucceeded(JobId id) {
        return runs.entrySet().stream()
                .anyMatch(run -> run.getKey().job().equals(id) && Objects.equals(run.getValue().status, 0));
    }

    /** No index is skipped: each ran, or has a reason not to have. */
    private void checkEndOfAll(Job whole) {
        List<Job> parts =
                whole.id().isArray() ? parts(whole.id()).stream().map(this::job).toList() : List.of(whole);
        for (Job part : parts) {
            require(part.outcome() != null, "%s finished before %s", whole.id(), part.id());
            require(part.outcome().exitStatus() != null || isExcused(part), "%s was dropped for no reason", part.id());
            checkEnd(part);
        }
        require(
                succeeded(whole) == parts.stream().allMatch(Referee::succeeded),
                "the status of %s is not that of its tasks",
                whole.id());
    }

    private boolean isExcused(Job job) {
        return maybeDeleted.contains(job.id())
                || maybeDeleted.contains(job.id().array())
                || dependencies(asked.get(job.spec().name())).stream()
                        .anyMatch(dependency -> dependency.kind() == Dependency.Kind.AFTEROK
                                && state.hasFinished(dependency.job())
                                && !succeeded(job(dependency.job())));
    }

    private static boolean succeeded(Job job) {
        return Objects.equals(job.outcome().exitStatus(), 0);
    }

    private static List<Dependency> dependencies(JobSpec spec) {
        return spec.depend() == null ? List.of() : spec.depend().on();
    }

    /** An array's tasks, or else the job itself. */
    private List<JobId> parts(JobId id) {
        return id.isArray() ? job(id).indices().stream().mapToObj(id::task).toList() : List.of(id);
    }

    private void checkEnd(Job job) {
        Attempt attempt = job.attempt();
        Run run = attempt == null ? null : runs.get(attempt.id());
        Integer status = job.outcome().exitStatus();
        boolean deleted = job.outcome().remark().startsWith("deleted");
        require(!job.outcome().remark().contains("script is missing"), "promise 1: job %s lost its payload", job.id());
        if (run == null) {
            require(status == null || status < 0, "promise 3: job %s has status %s, and never ran", job.id(), status);
            return;
        }
        require(
                run.over || (deleted && state.host(run.host).orElseThrow().contact() != Host.Contact.UP),
                "promise 6: job %s shows as finished, and is running",
                job.id());
        // A status is lost only with the host that knew it.
        boolean hostLost = attempt.stop() != null || attempt.primary().end() instanceof PartEnd.Lost;
        require(
                Objects.equals(status, run.status) || (hostLost && Objects.equals(status, ExitStatus.ABORTED)),
                "promise 5: job %s ended with %s, not %s",
                job.id(),
                run.status,
                status);
    }

    private Job job(JobId id) {
        return state.jobOrTask(id)
                .or(() -> spool.ledger().finished(id))
                .or(() -> id.isTask() ? Optional.of(job(id.array()).droppedTask(id.index())) : Optional.empty())
                .orElseThrow();
    }

    private Node node(String name) {
        return world.nodes.stream()
                .filter(node -> node.name.equals(name))
                .findFirst()
                .orElseThrow();
    }

    private Spool open() {
        Ticker frozen = new Ticker() {
            @Override
            public Instant now() {
                return Instant.EPOCH;
            }

            @Override
            public Duration elapsed() {
                return Duration.ZERO;
            }

            @Override
            public void pause(Duration length) {}
        };
        return Spool.open(new SpoolPlace(
                        World.ROOT, "referee", new PlainMount(world.server, World.SERVICE), frozen, new Random(0)))
                .orElseThrow();
    }

    @SuppressWarnings("AnnotateFormatMethod")
    static void require(boolean kept, String broken, Object... details) {
        if (!kept) {
            throw new AssertionError(details.length == 0 ? broken : broken.formatted(details));
        }
    }
}
