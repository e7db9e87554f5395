package symq.handler.local;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.handler.Claim;
import symq.handler.TaskRunner;
import symq.handler.Terms;
import symq.handler.Workplace;
import symq.handler.Workplace.Over;
import symq.handler.Workplace.Status;
import symq.handler.WorkplaceException;
import symq.handler.hardware.GpuSight;
import symq.handler.launch.Installation;
import symq.handler.launch.Launch;
import symq.handler.launch.Launches;
import symq.handler.plan.LaunchPlan;
import symq.handler.plan.TaskPlan;
import symq.handler.roster.Roster;
import symq.handler.shepherd.AttemptFiles;
import symq.handler.shepherd.Follower;
import symq.handler.shepherd.ForkServer;
import symq.handler.shepherd.ScratchDisk;
import symq.model.AttemptId;
import symq.model.Position;
import symq.model.host.GpuReading;
import symq.model.host.Task;
import symq.model.job.Attempt;
import symq.model.orders.Orders;
import symq.model.outcome.PartEnd;
import symq.model.payload.Payload;
import symq.model.payload.ProcessLimits;
import symq.model.site.Hardware;
import symq.model.site.HostIdentity;
import symq.spool.disk.Boot;
import symq.spool.disk.Failures;

/** Runs attempts on this host, each under a shepherd. Closing it leaves them running, for the next one to adopt. */
public final class LocalWorkplace implements Workplace, TaskRunner, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalWorkplace.class);
    /** A directory with a mount in it never empties, and is left to the next handler. */
    private static final long EMPTYING_NANOS = Duration.ofHours(1).toNanos();

    private static final long RESTORE_NANOS = Duration.ofSeconds(1).toNanos();

    private final Path directory;
    private final Installation installation;
    private final Runnable wake;
    private final Roster roster;
    private final ForkServer server;
    private final Launches launches;
    /** The attempts whose end is not in the roster yet. */
    private final Map<AttemptId, Follower> followers = new LinkedHashMap<>();
    /** The directories of forgotten attempts that the fork server is still emptying, and since when. */
    private final Map<Path, Long> emptying = new HashMap<>();

    private final Optional<ScratchDisk> scratchDisk;
    private final ReservedTime reservedTime = new ReservedTime();
    private final LocalGpus gpus = new LocalGpus();
    private boolean closed;

    private long restoredAt = System.nanoTime();

    private LocalWorkplace(
            Path directory,
            Installation installation,
            ForkServer server,
            Runnable wake,
            Predicate<String> onThisMachine,
            Roster roster) {
        this.directory = directory;
        this.installation = installation;
        this.wake = wake;
        this.roster = roster;
        this.server = server;
        this.scratchDisk = ScratchDisk.insteadOf(directory);
        this.launches = new Launches(installation, roster.incarnation(), onThisMachine);
    }

    /**
     * Takes the directory, creating it if need be, and adopts the attempts there.
     *
     * @param server is closed with the workplace
     * @param wake called, on another thread, when an attempt ends
     * @param onThisMachine whether another host is only another name for this machine
     * @throws WorkplaceException if another handler has the directory, or it cannot be used
     */
    public static LocalWorkplace open(
            Path directory,
            Installation installation,
            ForkServer server,
            Runnable wake,
            Predicate<String> onThisMachine) {
        if (!Files.isExecutable(installation.shepherd())) {
            throw new WorkplaceException(
                    "cannot run %s; build or install symq again".formatted(installation.shepherd()));
        }
        Path absolute = directory.toAbsolutePath();
        LocalWorkplace workplace = null;
        try {
            Roster roster = Roster.open(absolute, installation.shared(), Boot.id());
            workplace = new LocalWorkplace(absolute, installation, server, wake, onThisMachine, roster);
            workplace.adopt();
            return workplace;
        } catch (IOException failure) {
            if (workplace != null) {
                workplace.close();
            }
            throw unusable(absolute, failure);
        }
    }

    private void adopt() throws IOException {
        if (scratchDisk.isPresent()) {
            scratchDisk.get().clearEarlierBoots(server);
        }
        for (AttemptFiles files : AttemptFiles.allIn(directory)) {
            if (roster.attempts().contains(files.attempt())) {
                continue;
            }
            if (!roster.rebooted() && files.startedOrCalledOff()) {
                roster.put(files.attempt(), null);
            } else {
                remove(files);
            }
        }
        for (AttemptId attempt : roster.attempts()) {
            if (roster.end(attempt) == null) {
                AttemptFiles files = AttemptFiles.in(directory, attempt);
                var unknown = new AttemptFiles.Note(
                        launches.cookie(attempt), new Claim(List.of(), List.of()), GpuSight.Scope.SOME);
                follow(files, files.note().orElse(unknown), null);
            }
        }
    }

    private void follow(AttemptFiles files, AttemptFiles.Note note, @Nullable Terms terms) {
        var follower = new Follower(files, note, terms, server, wake);
        followers.put(files.attempt(), follower);
        gpus.follow(files, follower);
    }

    public LocalGpus gpus() {
        return gpus;
    }

    @Override
    public Hardware withOutsiders(Hardware found) {
        return found.withGpus(gpus.withOutsiders(found.gpus()));
    }

    @Override
    public List<GpuReading> gpuReadings() {
        return gpus.readings();
    }

    /** The CPUs, by the kernel's numbers, that processors stand for in later launches. */
    public void bindTo(List<Integer> cpus) {
        launches.bindTo(cpus);
    }

    @Override
    public String incarnation() {
        return roster.incarnation();
    }

    @Override
    public HostIdentity residence() {
        try {
            return ThisMachine.residence(directory);
        } catch (IOException failure) {
            throw new WorkplaceException("cannot read /proc: " + Failures.reason(failure), failure);
        }
    }

    @Override
    public Optional<String> trouble() {
        return FreeSpace.lackIn(directory).or(() -> scratchDisk.flatMap(disk -> FreeSpace.lackIn(disk.directory())));
    }

    @Override
    public long run() {
        return roster.run();
    }

    @Override
    public Position obeyed() {
        return roster.obeyed();
    }

    @Override
    public void recordObeyed(Position position) {
        try {
            roster.restoreIfRemoved();
            roster.writeHeader(position);
        } catch (IOException failure) {
            throw unusable(directory, failure);
        }
    }

    @Override
    public Claim claimOf(Orders.Order order) {
        return Claim.of(order, installation.host());
    }

    @Override
    public Map<AttemptId, Status> attempts() {
        if (System.nanoTime() - restoredAt > RESTORE_NANOS) {
            restoredAt = System.nanoTime();
            var _ = restoreIfRemoved();
        }
        emptying.keySet().removeIf(emptied -> emptied.toFile().delete() || Files.notExists(emptied));
        emptying.values().removeIf(since -> System.nanoTime() - since > EMPTYING_NANOS);
        Map<AttemptId, Status> all = new LinkedHashMap<>();
        for (AttemptId attempt : List.copyOf(followers.keySet())) {
            Status status = gpus.complete(
                    attempt, requireNonNull(followers.get(attempt)).status());
            if (status instanceof Over over && enter(attempt, over.end())) {
                requireNonNull(followers.remove(attempt)).close();
                gpus.drop(attempt);
            }
            all.put(attempt, status);
        }
        for (AttemptId attempt : roster.attempts()) {
            Optional.ofNullable(roster.end(attempt)).ifPresent(end -> all.put(attempt, new Over(end)));
        }
        return all;
    }

    @Override
    public void launch(Orders orders, Orders.Order order, Payload payload) {
        if (!isKnown(order.attempt()) && placeScratch(order.attempt())) {
            describe(orders, order, payload).ifPresent(launch -> start(launch, LaunchPlan.of(launch)));
        }
    }

    @Override
    public void standBy(Orders orders, Orders.Order order, @Nullable ProcessLimits limits) {
        if (!isKnown(order.attempt()) && placeScratch(order.attempt())) {
            var nothing =
                    new Payload(new Payload.Command(List.of()), null, Map.of(), List.of(), null).withLimits(limits);
            Duration used = reservedTime.of(order.attempt(), System.nanoTime());
            describe(orders, order, nothing).ifPresent(launch -> start(launch, LaunchPlan.withoutScript(launch, used)));
        }
    }

    @Override
    public boolean startTask(Orders orders, Orders.Order order, Task task, Path stream) {
        Follower follower = followers.get(order.attempt());
        Launch launch = follower == null
                ? null
                : describe(orders, order, TaskPlan.payloadOf(task)).orElse(null);
        if (follower == null || launch == null) {
            return false;
        }
        try {
            AttemptFiles.in(directory, order.attempt()).addTask(task.name(), TaskPlan.of(launch, task, stream));
        } catch (IOException failure) {
            throw unusable(directory, failure);
        }
        follower.announceTasks();
        return true;
    }

    /** False if the attempt has failed for want of it. */
    private boolean placeScratch(AttemptId attempt) {
        AttemptFiles files = AttemptFiles.in(directory, attempt);
        try {
            if (scratchDisk.isPresent()) {
                roster.restoreIfRemoved();
                files.placeScratch(scratchDisk.get().newPlaceFor(files));
            }
            return true;
        } catch (IOException failure) {
            fence(attempt, cannotStart(files, failure));
            return false;
        }
    }

    private static PartEnd cannotStart(AttemptFiles files, IOException failure) {
        return new PartEnd.LaunchFailed(
                "cannot start a shepherd in %s: %s".formatted(files.directory(), Failures.reason(failure)),
                PartEnd.Fault.HOST);
    }

    /** Empty if it is refused. An attempt that has not started here then never will. */
    private Optional<Launch> describe(Orders orders, Orders.Order order, Payload payload) {
        Follower started = followers.get(order.attempt());
        GpuSight.Scope scope = started == null ? null : started.note().scope();
        return switch (launches.describe(orders, order, payload, AttemptFiles.in(directory, order.attempt()), scope)) {
            case Launch launch -> Optional.of(launch);
            case Launches.Refused(var end) -> {
                fence(order.attempt(), end);
                yield Optional.empty();
            }
        };
    }

    private void start(Launch launch, byte[] spec) {
        AttemptFiles files = AttemptFiles.in(directory, launch.order().attempt());
        var note = new AttemptFiles.Note(
                launch.cookie(), launch.claim(), launch.sight().scope());
        try {
            roster.restoreIfRemoved();
            files.prepare(note, launches.withLimits(launch, spec));
            server.startShepherd(files.directory());
        } catch (IOException failure) {
            if (!files.startedOrCalledOff()) {
                fence(files.attempt(), cannotStart(files, failure));
                return;
            }
        }
        follow(files, note, Terms.atStart(launch.order()));
        enter(files.attempt(), null);
    }

    @Override
    public void fence(AttemptId attempt, PartEnd end) {
        try {
            if (!isKnown(attempt)) {
                roster.put(attempt, end);
            }
        } catch (IOException failure) {
            throw unusable(directory, failure);
        }
    }

    @Override
    public void signal(AttemptId attempt, List<Integer> signals) {
        Optional.ofNullable(followers.get(attempt)).ifPresent(follower -> follower.signal(signals));
    }

    @Override
    public void holdTo(AttemptId attempt, Terms terms) {
        Optional.ofNullable(followers.get(attempt)).ifPresent(follower -> follower.holdTo(terms));
    }

    @Override
    public void beginGrace(AttemptId attempt, Duration grace) {
        Optional.ofNullable(followers.get(attempt)).ifPresent(follower -> follower.beginGrace(grace));
    }

    @Override
    public void kill(AttemptId attempt, Duration delay, Attempt.@Nullable Cause cause) {
        Optional.ofNullable(followers.get(attempt)).ifPresent(follower -> follower.kill(delay, cause));
    }

    @Override
    public void keepTimeOf(List<Orders.Order> reserved) {
        reservedTime.update(reserved, System.nanoTime());
    }

    @Override
    public void disown(AttemptId attempt) {
        Optional.ofNullable(followers.get(attempt)).ifPresent(Follower::disown);
    }

    @Override
    public void forget(AttemptId attempt) {
        Optional.ofNullable(followers.remove(attempt)).ifPresent(Follower::close);
        gpus.drop(attempt);
        remove(AttemptFiles.in(directory, attempt));
        try {
            roster.remove(attempt);
        } catch (IOException failure) {
            throw unusable(directory, failure);
        }
    }

    @Override
    public void close() {
        if (restoreIfRemoved()) {
            long deadline = System.nanoTime() + RESTORE_NANOS;
            followers.values().forEach(follower -> follower.awaitMarker(deadline));
        }
        closed = true;
        followers.values().forEach(Follower::close);
        server.close();
        roster.close();
    }

    /** Puts back what the next handler needs, and says whether it could. The directory above is the daemon's to make. */
    private boolean restoreIfRemoved() {
        if (closed || !Files.isDirectory(requireNonNull(directory.getParent()))) {
            return false;
        }
        try {
            roster.restoreIfRemoved();
            for (Follower follower : followers.values()) {
                follower.restoreIfRemoved();
            }
            return true;
        } catch (IOException | WorkplaceException failure) {
            LOG.debug("cannot restore {}: {}", directory, failure.getMessage());
            return false;
        }
    }

    private boolean isKnown(AttemptId attempt) {
        return followers.containsKey(attempt) || roster.attempts().contains(attempt);
    }

    /** For a started attempt, whose own files say the same, so that a failure here stops nothing. */
    private boolean enter(AttemptId attempt, @Nullable PartEnd end) {
        try {
            roster.put(attempt, end);
            return true;
        } catch (IOException full) {
            return false;
        }
    }

    private void remove(AttemptFiles files) {
        try {
            if (!files.remove(server)) {
                emptying.put(files.directory(), System.nanoTime());
            }
        } catch (IOException failure) {
            LOG.warn("cannot remove {}: {}", files.directory(), Failures.reason(failure));
        }
    }

    private static WorkplaceException unusable(Path directory, IOException failure) {
        return new WorkplaceException(
                "cannot use the local directory %s: %s; it must be writable and have free space"
                        .formatted(directory, Failures.reason(failure)),
                failure);
    }
}
