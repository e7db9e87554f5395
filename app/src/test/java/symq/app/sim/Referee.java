package symq.app.sim;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.User;
import symq.model.agenda.Series;
import symq.model.dependency.Dependency;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.orders.Orders;
import symq.model.outcome.Cause;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.PartEnd;
import symq.model.site.Host;
import symq.model.state.State;
import symq.spool.Spool;
import symq.spool.hosts.HostFiles;
import symq.spool.store.SpoolException;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;

/** Follows the ledger, and holds it against what users were told and what really ran, as each thing happens. */
final class Referee {
    private final World world;
    private final Preemptions preemptions;
    private final Map<JobId, String> accepted = new HashMap<>();
    private final Set<String> refused = new HashSet<>();
    private final Map<String, JobId> inLedger = new HashMap<>();
    private final Map<JobId, Integer> attemptsWhenDeleted = new HashMap<>();
    private final Map<JobId, Integer> attemptsWhenHeld = new HashMap<>();
    /** Each recurring job's latest firing. */
    private final Map<String, JobId> firings = new HashMap<>();

    private final Set<JobId> unfinished = new LinkedHashSet<>();
    private Spool spool;
    private State state = State.EMPTY;
    private long headChanges;
    private boolean hardyHasConsented;

    Referee(World world) {
        this.world = world;
        preemptions = new Preemptions(world);
    }

    State state() {
        return state;
    }

    /** As it really is. */
    Spool spool() {
        return spool;
    }

    Host.Contact contactOf(String host) {
        return state.host(host).map(Host::contact).orElse(null);
    }

    boolean allQuiet() {
        return state.jobs().isEmpty() && world.processes.noneAlive();
    }

    /** Faults may fail any call, but must never make the spool look damaged. */
    void tolerate(SpoolException failure) {
        require(
                !failure.getMessage().matches(".*(damaged|cannot be replayed|does not follow).*"),
                failure.getMessage());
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

    void answered(User user, JobId id, boolean done) {
        if (!world.wishes.mayChange(user, id)) {
            require(!done, "promise 7: %s changed job %s, which is another user's", user.name(), id);
            world.reached(Feature.STRANGER_REFUSED);
        }
    }

    void held(JobId id) {
        look();
        world.reached(Feature.HOLD);
        parts(id).forEach(part -> attemptsWhenHeld.putIfAbsent(part.id(), part.attempts()));
    }

    void deleted(JobId id) {
        look();
        parts(id).forEach(part -> attemptsWhenDeleted.putIfAbsent(part.id(), part.attempts()));
    }

    void launched(String host, Orders.Order order) {
        look();
        AttemptId attempt = order.attempt();
        world.processes.started(host, order);
        require(
                attempt.number() <= attemptsWhenDeleted.getOrDefault(attempt.job(), Integer.MAX_VALUE),
                "promise 4: %s started after qdel",
                attempt);
        Wishes.Submission asked = world.wishes.behind(attempt.job());
        require(order.owner().equals(asked.owner()), "promise 7: %s runs as another user", attempt);
        checkHolds(attempt, asked);
        checkMayStart(attempt.job(), asked.spec());
    }

    /** Whether its owner or its queue has said so. */
    boolean bearsTwoCopies(JobId id) {
        return world.wishes.maybeRerunByForce(id)
                || (hardyHasConsented
                        && world.wishes.behind(id).spec().demand().queues().contains(Sites.HARDY));
    }

    void killed(String host, AttemptId id) {
        look();
        Job job = job(id.job());
        Attempt current = job.attempt();
        boolean wanted =
                job.outcome() == null && current != null && current.id().equals(id) && !current.ending();
        require(!wanted, "promise 5: %s was killed on %s for no reason", id, host);
    }

    /** After a power loss: whatever was acknowledged or launched must still be in the ledger. */
    void readAgain() {
        spool = null;
        state = State.EMPTY;
        inLedger.clear();
        firings.clear();
        unfinished.clear();
        look();
        accepted.forEach((id, name) -> require(id.equals(inLedger.get(name)), "promise 1: job %s is lost", id));
        world.processes
                .attempts()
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
        for (long number = before.nextJobNumber(); number < state.nextJobNumber(); ) {
            JobId plain = JobId.of(number);
            Job submitted = state.job(state.resolve(plain))
                    .or(() -> spool.ledger().finished().find(plain))
                    .orElseGet(() -> job(plain.array()));
            noteSubmission(submitted);
            number += submitted.spec().numbersTaken();
        }
        hardyHasConsented |= state.site().rerunsOnSilence(Sites.HARDY);
        state.hosts().forEach(this::noteContact);
        if (following) {
            checkChanges(before);
        }
        for (JobId id : List.copyOf(unfinished)) {
            if (state.hasFinished(id) && unfinished.remove(id) && following) {
                checkEndOfAll(job(id));
            }
        }
    }

    /** A heartbeat is not in the ledger, so this is for whoever has time to ask. */
    void noteWhoRests() {
        for (Node node : world.nodes) {
            if (!node.hasRested
                    && spool.hostFiles()
                            .heartbeat(node.name)
                            .filter(HostFiles.Heartbeat::isResting)
                            .isPresent()) {
                node.hasRested = true;
                world.reached(Feature.RESTING_MANAGER);
            }
        }
    }

    void checkAtTheEnd() {
        List<String> problems = open().verify().problems();
        require(problems.isEmpty(), "verify: %s", problems);
        require(unfinished.isEmpty(), "promise 1: %s never finished", unfinished);
    }

    private void noteSubmission(Job job) {
        String name = job.spec().name();
        world.wishes.became(name, job.id());
        unfinished.add(job.id());
        require(!refused.contains(name), "promise 1: %s failed, yet left a job", name);
        if (world.wishes.behind(job.id()).spec().isRecurring() && !job.spec().isRecurring()) {
            JobId previous = firings.put(name, job.id());
            require(
                    previous == null || state.hasFinished(previous),
                    "%s fired again before %s had finished",
                    name,
                    previous);
        } else {
            require(inLedger.put(name, job.id()) == null, "promise 1: %s became two jobs", name);
        }
    }

    private void checkChanges(State before) {
        new Starts(world, state)
                .check(state.jobsUnderWay().stream()
                        .filter(job -> job.attempts()
                                > before.job(job.id()).map(Job::attempts).orElse(0))
                        .toList());
        preemptions.check(before, state);
        for (Job was : before.jobsUnderWay()) {
            world.reachedIf(hasLeftADeadHost(was), Feature.UNSTARTED_JOB_LEFT_A_DEAD_HOST);
            if (state.hasFinished(was.id())) {
                checkNothingRuns(job(was.id()), was.attempt().id(), before);
            }
        }
        for (Series series : state.agenda().series()) {
            before.agenda()
                    .seriesOf(series.template())
                    .filter(earlier -> !earlier.equals(series))
                    .ifPresent(earlier -> checkFiring(earlier, series));
        }
        if (before.position().number() > 0 && !before.site().equals(state.site())) {
            world.reached(Feature.SITE_CHANGE);
            world.reachedIf(
                    world.sites.hosts.stream()
                            .anyMatch(host -> !before.jobsOn(host).isEmpty()
                                    && before.machine().fieldsOn(host).size()
                                            != state.machine().fieldsOn(host).size()),
                    Feature.FIELDS_REDRAWN_UNDER_A_JOB);
        }
    }

    private boolean hasLeftADeadHost(Job before) {
        return before.attempt().launched()
                && !world.node(before.attempt().primary().host()).exists()
                && state.job(before.id())
                        .map(Job::setbacks)
                        .filter(setbacks -> setbacks.size() > before.setbacks().size())
                        .filter(setbacks -> setbacks.getLast().cause() instanceof Cause.NotStarted)
                        .isPresent();
    }

    private void checkFiring(Series earlier, Series series) {
        require(
                earlier.next().equals(series.fired()) && series.next().isAfter(series.fired()),
                "%s fired out of turn",
                series.template());
        world.reached(series.skipped() == null ? Feature.FIRING : Feature.SKIPPED_FIRING);
    }

    private void noteContact(Host host) {
        if (host.contact() == Host.Contact.LOST) {
            require(
                    !world.node(host.name()).isCleanlyStopped(),
                    "promise 5: %s stopped cleanly, yet timed out",
                    host.name());
        }
    }

    private void checkHolds(AttemptId attempt, Wishes.Submission asked) {
        JobId id = attempt.job();
        // A recurring job's hold is on its firings' coming about.
        Integer most = asked.held() && !asked.spec().isRecurring() ? Integer.valueOf(0) : attemptsWhenHeld.get(id);
        if (most != null && attempt.number() > most) {
            require(world.wishes.maybeReleased(id), "%s started while it was held", attempt);
            world.reached(Feature.START_AFTER_HOLD);
        }
    }

    private void checkMayStart(JobId id, JobSpec spec) {
        require(!spec.isRecurring() || !inLedger.containsValue(id), "recurring job %s ran itself", id);
        world.reachedIf(id.isTask(), Feature.ARRAY_TASK);
        JobKind.Parent array = spec.kind() instanceof JobKind.Parent parent ? parent : null;
        require(array == null ? !id.isTask() : array.indices().has(id.index()), "nobody asked for %s", id);
        if (array != null && array.most() != null) {
            require(state.liveTasks(id.array()).size() <= array.most(), "%s started beyond its array's limit", id);
        }
        for (Dependency dependency : dependencies(spec, id)) {
            world.reached(Feature.DEPENDENT);
            for (Job target : parts(dependency.job())) {
                require(state.hasFinished(target.id()), "%s started before %s had finished", id, target.id());
                require(
                        dependency.kind() == Dependency.Kind.AFTERANY || world.processes.hasSucceeded(target.id()),
                        "%s started, yet %s did not succeed",
                        id,
                        target.id());
            }
        }
    }

    /** No index is skipped: each ran, or has a reason not to have. */
    private void checkEndOfAll(Job whole) {
        List<Job> parts = parts(whole.id());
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
        return wasDeleted(job)
                || dependencies(world.wishes.behind(job.id()).spec(), job.id()).stream()
                        .anyMatch(dependency -> dependency.kind() != Dependency.Kind.AFTERANY
                                && state.hasFinished(dependency.job())
                                && !succeeded(job(dependency.job())));
    }

    private boolean wasDeleted(Job job) {
        boolean withReservation = state.queue(job.queue()).isEmpty();
        world.reachedIf(withReservation, Feature.DELETED_WITH_RESERVATION);
        return withReservation || world.wishes.maybeDeleted(job.id());
    }

    private static boolean succeeded(Job job) {
        return Objects.equals(job.outcome().exitStatus(), 0);
    }

    private static List<Dependency> dependencies(JobSpec spec, JobId id) {
        return spec.depend().on().stream()
                .filter(each -> !each.isForOneTask() || each.count() == id.index())
                .toList();
    }

    /** An array's tasks, or else the job itself. */
    private List<Job> parts(JobId id) {
        Job whole = job(id);
        if (!id.isArray()) {
            return List.of(whole);
        }
        Map<JobId, Job> over = new HashMap<>();
        spool.ledger().finished().tasksOf(id).forEach(task -> over.put(task.id(), task));
        return whole.indices().stream()
                .mapToObj(index -> state.jobOrTask(id.task(index))
                        .or(() -> Optional.ofNullable(over.get(id.task(index))))
                        .orElseGet(() -> whole.droppedTask(index)))
                .toList();
    }

    /** Judged as the job or task ends, and not with its array: by then a lost host may be back, and still killing it. */
    private void checkNothingRuns(Job job, AttemptId attempt, State before) {
        boolean deleted = job.outcome().causes().stream().anyMatch(cause -> cause instanceof Cause.TaskDropped)
                || job.outcome().deletedBy().isPresent();
        for (Processes.Run each : world.processes.of(job.id())) {
            if (each.attempt.equals(attempt) && !each.over) {
                // One entry may tell of the job's end, and then of the host's return.
                boolean unheard = contactOf(each.host) != Host.Contact.UP
                        || before.host(each.host).orElseThrow().contact() != Host.Contact.UP;
                require(
                        (deleted || !each.script) && (each.cutOff || unheard),
                        "promise 6: job %s shows as finished, and is running",
                        job.id());
                world.reachedIf(world.wishes.maybeDeletedByForce(job.id()), Feature.FORCED_DELETE_OF_A_LIVE_JOB);
            }
        }
    }

    private void checkEnd(Job job) {
        Attempt attempt = job.attempt();
        Processes.Run run =
                attempt == null ? null : world.processes.scriptOf(attempt.id()).orElse(null);
        Integer status = job.outcome().exitStatus();
        require(
                !job.outcome().causes().toString().contains("script is missing"),
                "promise 1: job %s lost its payload",
                job.id());
        if (run == null) {
            require(status == null || status < 0, "promise 3: job %s has status %s, and never ran", job.id(), status);
            return;
        }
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
                .or(() -> spool.ledger().finished().find(id))
                .or(() -> id.isTask() ? Optional.of(job(id.array()).droppedTask(id.index())) : Optional.empty())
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
        return Spool.open(new SpoolPlace(World.ROOT, "referee", new RefereesMount(world.server), frozen, new Random(0)))
                .orElseThrow();
    }

    @SuppressWarnings("AnnotateFormatMethod")
    static void require(boolean kept, String broken, Object... details) {
        if (!kept) {
            throw new AssertionError(details.length == 0 ? broken : broken.formatted(details));
        }
    }
}
