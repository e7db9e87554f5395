package symq.handler.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import symq.handler.Claim;
import symq.handler.Discovery;
import symq.handler.TaskRunner;
import symq.handler.Terms;
import symq.handler.Workplace;
import symq.handler.Workplace.Over;
import symq.handler.Workplace.Status;
import symq.handler.WorkplaceException;
import symq.model.Position;
import symq.model.host.Orders;
import symq.model.host.Task;
import symq.model.job.AttemptId;
import symq.model.job.JobId;
import symq.model.job.PartEnd;
import symq.model.job.Payload;
import symq.model.job.Slice;
import symq.model.site.Safeguards;
import symq.spool.disk.Account;
import symq.spool.disk.Boot;
import symq.spool.disk.Failures;
import symq.spool.disk.Libc;

/** Runs attempts on this host, each under a shepherd. Closing it leaves them running, for the next one to adopt. */
public final class LocalWorkplace implements Workplace, TaskRunner, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(LocalWorkplace.class.getName());

    private final Path directory;
    private final Installation installation;
    private final Runnable wake;
    private final Predicate<String> onThisMachine;
    private final Roster roster;
    private final ForkServer server;
    private final Accounts accounts;
    private volatile List<Integer> allowedCpus = Discovery.allowedCpus();
    /** The attempts whose end is not in the roster yet. */
    private final Map<AttemptId, Follower> followers = new LinkedHashMap<>();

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
        this.onThisMachine = onThisMachine;
        this.roster = roster;
        this.server = server;
        this.accounts = new Accounts(installation.shared());
    }

    /** For a host that has its machine to itself. */
    public static LocalWorkplace open(Path directory, Installation installation, Runnable wake) {
        return open(directory, installation, ForkServer.of(installation.shepherd()), wake, _ -> false);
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

    /**
     * Ends these jobs' attempts on this host, with no handler, spool or disk space. Each is later reported as ended by
     * the signal.
     *
     * @return the jobs that were running here, and that the caller may end
     */
    public static List<JobId> killLocally(Path directory, List<JobId> jobs) {
        Set<JobId> wanted = Set.copyOf(jobs);
        try {
            return AttemptFiles.allIn(directory.toAbsolutePath()).stream()
                    .filter(files -> wanted.contains(files.attempt().job()) && tellToDie(files))
                    .map(files -> files.attempt().job())
                    .distinct()
                    .toList();
        } catch (IOException nothingRunsHere) {
            return List.of();
        }
    }

    private static boolean tellToDie(AttemptFiles files) {
        try (ShepherdLink link = ShepherdLink.connect(files.marker()).orElse(null)) {
            // The shepherd checks for itself, but says nothing of a refusal.
            int caller = Libc.effectiveUid();
            boolean entitled = caller == 0
                    || Files.getAttribute(files.directory(), "unix:uid").equals(caller)
                    || Files.getAttribute(files.ownersFiles(), "unix:uid").equals(caller);
            return link != null && entitled && link.kill(ShepherdLink.ITS_OWN_DELAY);
        } catch (IOException unreachable) {
            return false;
        }
    }

    private void adopt() throws IOException {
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
                var unknown = new AttemptFiles.Note(cookie(attempt), new Claim(List.of(), List.of()));
                followers.put(attempt, new Follower(files, files.note().orElse(unknown), server, wake));
            }
        }
    }

    @Override
    public String incarnation() {
        return roster.incarnation();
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
        Map<AttemptId, Status> all = new LinkedHashMap<>();
        for (AttemptId attempt : List.copyOf(followers.keySet())) {
            Status status = requireNonNull(followers.get(attempt)).status();
            if (status instanceof Over over && enter(attempt, over.end())) {
                requireNonNull(followers.remove(attempt)).close();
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
        if (!isKnown(order.attempt())) {
            describe(orders, order, payload).ifPresent(launch -> start(launch, LaunchPlan.of(launch)));
        }
    }

    @Override
    public void standBy(Orders orders, Orders.Order order) {
        if (!isKnown(order.attempt())) {
            var nothing = new Payload(new Payload.Command(List.of()), null, Map.of(), List.of(), null);
            describe(orders, order, nothing).ifPresent(launch -> start(launch, LaunchPlan.withoutScript(launch)));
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

    /** Empty if this host does not know the owner, or may not run their jobs. An attempt that has not started here then never will. */
    private Optional<Launch> describe(Orders orders, Orders.Order order, Payload payload) {
        AttemptId attempt = order.attempt();
        Account account = accounts.forJobOf(order.owner()).orElse(null);
        if (account == null) {
            fence(attempt, PartEnd.LaunchFailed.noAccount(order.owner()));
            return Optional.empty();
        }
        if (installation.shared()
                && account.uid() == 0
                && !Safeguards.of(orders.settings()).allowsRoot()) {
            fence(attempt, new PartEnd.LaunchFailed("the site file does not allow jobs of root's", false));
            return Optional.empty();
        }
        List<String> others = order.slices().stream()
                .map(Slice::host)
                .filter(host -> !host.equals(installation.host()))
                .distinct()
                .toList();
        return Optional.of(new Launch(
                installation,
                orders,
                order,
                payload,
                account,
                AttemptFiles.in(directory, attempt).ownersFiles(),
                cookie(attempt),
                allowedCpus,
                !others.isEmpty() && others.stream().allMatch(onThisMachine)));
    }

    private void start(Launch launch, byte[] spec) {
        AttemptFiles files = AttemptFiles.in(directory, launch.order().attempt());
        var note = new AttemptFiles.Note(launch.cookie(), launch.claim());
        try {
            roster.restoreIfRemoved();
            files.prepare(note, accounts.withLimitsOf(launch.account(), spec));
            server.startShepherd(files.directory());
        } catch (IOException failure) {
            if (!files.startedOrCalledOff()) {
                String reason =
                        "cannot start a shepherd in %s: %s".formatted(files.directory(), Failures.reason(failure));
                fence(files.attempt(), new PartEnd.LaunchFailed(reason, true));
                return;
            }
        }
        followers.put(files.attempt(), new Follower(files, note, server, wake));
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
    public void kill(AttemptId attempt, Duration delay) {
        Optional.ofNullable(followers.get(attempt)).ifPresent(follower -> follower.kill(delay));
    }

    @Override
    public void disown(AttemptId attempt) {
        Optional.ofNullable(followers.get(attempt)).ifPresent(Follower::disown);
    }

    @Override
    public void forget(AttemptId attempt) {
        Optional.ofNullable(followers.remove(attempt)).ifPresent(Follower::close);
        remove(AttemptFiles.in(directory, attempt));
        try {
            roster.remove(attempt);
        } catch (IOException failure) {
            throw unusable(directory, failure);
        }
    }

    @Override
    public void close() {
        followers.values().forEach(Follower::close);
        server.close();
        roster.close();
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
            files.remove(server);
        } catch (IOException failure) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "cannot remove " + files.directory() + ": " + Failures.reason(failure));
        }
    }

    /** Unique to the attempt, and found again without its files. It is no secret. */
    private String cookie(AttemptId attempt) {
        var id = UUID.nameUUIDFromBytes((incarnation() + " " + attempt).getBytes(UTF_8));
        return id.toString().replace("-", "").toUpperCase(Locale.ROOT);
    }

    private static WorkplaceException unusable(Path directory, IOException failure) {
        return new WorkplaceException(
                "cannot use the local directory %s: %s; it must be writable and have free space"
                        .formatted(directory, Failures.reason(failure)),
                failure);
    }

    /** The CPUs, by the kernel's numbers, that processors stand for in later launches. */
    public void bindTo(List<Integer> cpus) {
        allowedCpus = cpus;
    }
}
