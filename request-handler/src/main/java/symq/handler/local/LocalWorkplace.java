package symq.handler.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import symq.handler.Claim;
import symq.handler.Discovery;
import symq.handler.Workplace;
import symq.handler.WorkplaceException;
import symq.model.Position;
import symq.model.User;
import symq.model.host.Orders;
import symq.model.job.AttemptId;
import symq.model.job.JobId;
import symq.model.job.PartEnd;
import symq.model.job.Payload;

/** Runs attempts on this host, each under a shepherd. Closing it leaves them running, for the next one to adopt. */
public final class LocalWorkplace implements Workplace, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(LocalWorkplace.class.getName());

    private final Path directory;
    private final Installation installation;
    private final Runnable wake;
    private final Roster roster;
    private final ForkServer server;
    private final Accounts accounts;
    private final List<Integer> allowedCpus = Discovery.allowedCpus();
    /** The attempts whose end is not in the roster yet. */
    private final Map<AttemptId, Follower> followers = new LinkedHashMap<>();

    private LocalWorkplace(Path directory, Installation installation, Runnable wake, Roster roster) {
        this.directory = directory;
        this.installation = installation;
        this.wake = wake;
        this.roster = roster;
        this.server = ForkServer.of(installation.shepherd());
        this.accounts = new Accounts(installation.shared());
    }

    /**
     * Takes the directory, creating it if need be, and adopts the attempts there.
     *
     * @param wake called, on another thread, when an attempt ends
     * @throws WorkplaceException if another handler has the directory, or it cannot be used
     */
    public static LocalWorkplace open(Path directory, Installation installation, Runnable wake) {
        if (!Files.isExecutable(installation.shepherd())) {
            throw new WorkplaceException(
                    "cannot run %s; build or install symq again".formatted(installation.shepherd()));
        }
        Path absolute = directory.toAbsolutePath();
        LocalWorkplace workplace = null;
        try {
            String bootId =
                    Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
            Roster roster = Roster.open(absolute, installation.shared(), bootId);
            workplace = new LocalWorkplace(absolute, installation, wake, roster);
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
                followers.put(attempt, new Follower(files, files.note().orElse(unknown), wake));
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
        AttemptId attempt = order.attempt();
        if (isKnown(attempt)) {
            return;
        }
        Account account = accounts.forJobOf(order.owner()).orElse(null);
        if (account == null) {
            User owner = order.owner();
            String reason = "this host has no account with uid %d (%s)".formatted(owner.uid(), owner.name());
            fence(attempt, new PartEnd.LaunchFailed(reason, true));
            return;
        }
        AttemptFiles files = AttemptFiles.in(directory, attempt);
        start(
                files,
                new Launch(
                        installation,
                        orders,
                        order,
                        payload,
                        account,
                        files.ownersFiles(),
                        cookie(attempt),
                        allowedCpus));
    }

    private void start(AttemptFiles files, Launch launch) {
        var note = new AttemptFiles.Note(launch.cookie(), launch.claim());
        try {
            roster.restoreIfRemoved();
            files.prepare(note, LaunchPlan.of(launch));
            server.startShepherd(files.directory());
        } catch (IOException failure) {
            if (!files.startedOrCalledOff()) {
                String reason = "cannot start a shepherd in %s: %s".formatted(files.directory(), cause(failure));
                fence(files.attempt(), new PartEnd.LaunchFailed(reason, true));
                return;
            }
        }
        followers.put(files.attempt(), new Follower(files, note, wake));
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
    public void kill(AttemptId attempt, Duration delay) {
        Optional.ofNullable(followers.get(attempt)).ifPresent(follower -> follower.kill(delay));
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
            LOG.log(System.Logger.Level.WARNING, "cannot remove " + files.directory() + ": " + cause(failure));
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
                        .formatted(directory, cause(failure)),
                failure);
    }

    private static String cause(IOException failure) {
        return switch (failure) {
            case AccessDeniedException _ -> "Permission denied";
            case NoSuchFileException _ -> "No such file or directory";
            case FileAlreadyExistsException exists -> exists.getFile() + " is in the way";
            default -> String.valueOf(failure.getMessage());
        };
    }
}
