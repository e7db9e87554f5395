package symq.app.sim;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import symq.handler.Claim;
import symq.model.State;
import symq.model.host.Orders;
import symq.model.job.Attempt;
import symq.model.job.AttemptId;
import symq.model.job.ExitStatus;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.job.PartEnd;
import symq.model.site.Host;
import symq.spool.Spool;
import symq.spool.SpoolException;
import symq.spool.Ticker;

/** Checks promises 1 to 6 against what users were told and what really ran, as each thing happens. */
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
    private final Set<String> refused = new HashSet<>();
    private final Map<String, JobId> inLedger = new HashMap<>();
    private final Map<JobId, Integer> attemptsWhenDeleted = new HashMap<>();
    private final Map<AttemptId, Run> runs = new LinkedHashMap<>();
    private final Set<String> everLost = new HashSet<>();
    private final Set<JobId> finished = new HashSet<>();
    private Spool spool;
    private State state = State.EMPTY;
    private long headChanges;

    Referee(World world) {
        this.world = world;
    }

    State state() {
        return state;
    }

    int launches() {
        return runs.size();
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

    void accepted(String name, JobId id) {
        require(accepted.put(id, name) == null, "promise 1: id %s was given twice", id);
        look();
        require(id.equals(inLedger.get(name)), "promise 1: %s is not job %s in the ledger", name, id);
    }

    void refused(String name) {
        refused.add(name);
        require(!inLedger.containsKey(name), "promise 1: %s failed, yet left a job", name);
    }

    void deleted(JobId id) {
        look();
        attemptsWhenDeleted.putIfAbsent(id, job(id).attempts());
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
            noteSubmission(job(JobId.of(number)));
        }
        state.hosts().forEach(this::noteContact);
        for (JobId id : inLedger.values()) {
            if (state.hasFinished(id) && finished.add(id) && following) {
                checkEnd(job(id));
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
        return state.job(id).or(() -> spool.ledger().finished(id)).orElseThrow();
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
        return Spool.open(new Spool.Place(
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
