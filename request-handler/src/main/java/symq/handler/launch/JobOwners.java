package symq.handler.launch;

import static java.util.Objects.requireNonNullElse;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import symq.handler.shepherd.Spec;
import symq.model.User;
import symq.spool.disk.Account;
import symq.spool.disk.Libc;
import symq.spool.disk.SystemGroups;
import symq.spool.disk.UserDatabase;

/** Says whom a job runs as. Answers are kept for a moment, since the user database may be across a network. */
final class JobOwners {
    private static final long KEEP_NANOS = Duration.ofSeconds(10).toNanos();

    private final boolean shared;
    private final Map<Integer, Optional<Account>> cache = new HashMap<>();
    private final Map<Account, byte[]> limits = new HashMap<>();
    private long cachedAt = System.nanoTime();

    JobOwners(boolean shared) {
        this.shared = shared;
    }

    /** Empty if the spool is shared and this host does not know the owner. */
    Optional<Account> forJobOf(User owner) {
        if (shared) {
            return lookUp(owner.uid());
        }
        int uid = Libc.effectiveUid();
        Account own = lookUp(uid).orElse(new Account(uid, -1, owner.name(), "/", Account.DEFAULT_SHELL));
        String home = requireNonNullElse(System.getenv("HOME"), "");
        return Optional.of(home.isEmpty() ? own : new Account(uid, own.gid(), own.name(), home, own.shell()));
    }

    /** On a personal spool, jobs keep the limits of the shell that started the daemon, which is their owner's. */
    byte[] withLimitsOf(Account account, byte[] spec) {
        if (!shared) {
            return spec;
        }
        byte[] more = limits.computeIfAbsent(account, JobOwners::loginLimits);
        return ByteBuffer.allocate(spec.length + more.length)
                .put(spec)
                .put(more)
                .array();
    }

    private static byte[] loginLimits(Account account) {
        var entries = new Spec();
        List<String> groups = SystemGroups.addedTo(account.user()).groups();
        entries.addAll("rlimit", LoginLimits.readFrom(Path.of("/etc/security")).of(account, groups));
        return entries.toBytes();
    }

    private Optional<Account> lookUp(int uid) {
        if (System.nanoTime() - cachedAt > KEEP_NANOS) {
            cache.clear();
            limits.clear();
            cachedAt = System.nanoTime();
        }
        return cache.computeIfAbsent(uid, UserDatabase::withUid);
    }
}
