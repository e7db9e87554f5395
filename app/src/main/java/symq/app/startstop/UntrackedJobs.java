package symq.app.startstop;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.app.liveness.Liveness;
import symq.app.localfiles.HostDirectory;
import symq.app.locate.Address;
import symq.app.locate.MissingSpoolException;
import symq.app.session.Session;
import symq.handler.local.LocalAttempts;
import symq.handler.local.LocalKill;
import symq.model.JobId;
import symq.model.text.Names;
import symq.spool.Spool;
import symq.spool.store.SpoolException;
import symq.spool.store.Ticker;

/** What still runs on this host for a spool that is no longer at its path. */
public final class UntrackedJobs {
    private static final int MOST_NAMED = 50;
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration POLL = Duration.ofMillis(50);

    private final Session session;
    private final Address address;
    private final List<HostDirectory> directories;

    /** @param present the spool that is there instead, if any */
    public UntrackedJobs(Session session, Address address, @Nullable Spool present) {
        this.session = session;
        this.address = address;
        directories = HostDirectory.allFor(session, address).stream()
                .filter(directory ->
                        present == null || !directory.equals(HostDirectory.of(session, present, address.host())))
                .toList();
    }

    /** Its message, and what runs on without the spool. */
    public static String explain(Session session, MissingSpoolException missing) {
        return missing.getMessage()
                + new UntrackedJobs(session, missing.address(), null)
                        .notice()
                        .map(notice -> ". Meanwhile " + notice)
                        .orElse("");
    }

    /** Which jobs run, and how to end them. */
    public Optional<String> notice() {
        List<JobId> jobs = running();
        return jobs.isEmpty()
                ? Optional.empty()
                : Optional.of("job(s) %s of the spool that was at %s still run on %s; symq stop --kill ends them"
                        .formatted(named(jobs), address.root(), address.host()));
    }

    /** Returns once they have ended, with a line that says so. */
    public Optional<String> kill() {
        List<JobId> jobs = running();
        attempts().forEach(place -> LocalKill.kill(place, jobs));
        if (!await(() -> running().isEmpty())) {
            throw new SpoolException("job(s) %s were told to end, and still run".formatted(named(running())));
        }
        return jobs.isEmpty()
                ? Optional.empty()
                : Optional.of("ended job(s) %s of the spool that was at %s".formatted(named(jobs), address.root()));
    }

    /** Stops those that wait for the spool to come back, and says whether there were any. Call it before any output. */
    public boolean stopDaemons() {
        boolean any = false;
        for (HostDirectory directory : directories) {
            for (long pid : Set.copyOf(directory.lockHolders().values())) {
                // One of them may be running this very command.
                session.runAlone();
                directory.markStopped();
                if (Liveness.isDaemon(pid)) {
                    ProcessHandle.of(pid).ifPresent(ProcessHandle::destroy);
                }
                if (!await(() -> !Liveness.isDaemon(pid))) {
                    throw Starter.doesNotStop(pid);
                }
                any = true;
            }
        }
        return any;
    }

    private boolean await(BooleanSupplier done) {
        Duration deadline = Ticker.SYSTEM.elapsed().plus(PATIENCE);
        while (!done.getAsBoolean()) {
            if (Ticker.SYSTEM.elapsed().compareTo(deadline) > 0) {
                return false;
            }
            Ticker.SYSTEM.pause(POLL);
            session.flush();
        }
        return true;
    }

    private List<JobId> running() {
        return attempts()
                .flatMap(place -> LocalAttempts.running(place).stream())
                .sorted()
                .toList();
    }

    private Stream<Path> attempts() {
        return directories.stream().flatMap(host -> Stream.of(host.attempts(false), host.attempts(true)));
    }

    private static String named(List<JobId> jobs) {
        return Names.some(jobs.stream().map(JobId::toString).toList(), MOST_NAMED);
    }
}
