package symq.app.locate;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.app.liveness.Liveness;
import symq.app.mail.Sendmail;
import symq.model.User;
import symq.model.event.Event;
import symq.model.site.Site;
import symq.model.state.State;
import symq.planner.scheduling.PolicyPlanner;
import symq.spool.Spool;
import symq.spool.disk.Account;
import symq.spool.disk.Disk;
import symq.spool.disk.Failures;
import symq.spool.disk.Libc;
import symq.spool.disk.MountFlaws;
import symq.spool.disk.OwnersDisk;
import symq.spool.disk.RealDisk;
import symq.spool.hosts.Startups;
import symq.spool.ledger.Founding;
import symq.spool.migration.Format1Spool;
import symq.spool.recovery.Migration;
import symq.spool.store.SpoolException;
import symq.spool.store.SpoolGoneException;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;

/** The spools that this JVM has opened. Keeping one open is what makes the next command quick. */
public final class OpenSpools {
    private static final Logger LOG = LoggerFactory.getLogger(OpenSpools.class);
    private static final boolean ROOT = idOf(Path.of("/proc/self"), "uid") == 0;

    private record Key(Path root, String host) {}

    private final Map<Key, Spool> open = new ConcurrentHashMap<>();
    private final Set<Spool> onFitFilesystem =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private final Set<Path> untoldMigrations = ConcurrentHashMap.newKeySet();
    private final RandomGenerator random = new SecureRandom();

    /**
     * Empty if the spool has not been made and may be.
     *
     * @throws MissingSpoolException if there should be one
     */
    public Optional<Spool> open(Address address) {
        Optional<Spool> spool = find(address);
        if (spool.isEmpty()) {
            try {
                address.requireFirstUse();
            } catch (MissingSpoolException expected) {
                // The note of its use may be from a first command that has made it since we looked.
                spool = Optional.of(find(address).orElseThrow(() -> expected));
            }
        }
        spool.ifPresent(_ -> address.rememberUse());
        return spool;
    }

    /** Empty if none is there, whatever the reason. */
    public Optional<Spool> find(Address address) {
        var key = new Key(address.root(), address.host());
        Spool known = open.get(key);
        if (known != null) {
            try {
                known.checkPresent();
                return Optional.of(known);
            } catch (SpoolGoneException gone) {
                open.remove(key, known);
            }
        }
        Optional<Spool> fresh = openAnew(address);
        fresh.ifPresent(spool -> spool.onCommit(Sendmail::committed));
        return fresh.map(spool -> requireNonNullElse(open.putIfAbsent(key, spool), spool));
    }

    /** A personal spool of an older format is migrated at its first use. */
    private Optional<Spool> openAnew(Address address) {
        SpoolPlace place = place(address);
        try {
            return Spool.open(place);
        } catch (SpoolException perhapsOlder) {
            if (isPrivate(address.root())) {
                migrate(address, false);
            }
            return Spool.open(place);
        }
    }

    /**
     * Brings the spool to today's format, unless it has that. One thread does it, and the others wait.
     *
     * @param hangUp whether to go on although that ends interactive jobs
     */
    public synchronized void migrate(Address address, boolean hangUp) {
        SpoolPlace place = place(address);
        var migration = new Migration(place);
        if (!migration.isDue()) {
            return;
        }
        // Or the spool would be left for a symq that refuses to run jobs on it.
        refuseUnfitFilesystem(address.root());
        if (!hangUp) {
            spareInteractiveJobs(migration, address.host());
        }
        address.tellUser()
                .accept("upgrading the spool %s to format %d, which takes a while if its history is long"
                        .formatted(address.root(), Spool.FORMAT));

        try {
            migration.run(new User(Libc.effectiveUid(), System.getProperty("user.name")));
        } catch (SpoolException failure) {
            throw new SpoolException(
                    "cannot upgrade the spool to format %d: %s"
                            .formatted(Spool.FORMAT, Format1Spool.withOwnNames(String.valueOf(failure.getMessage()))),
                    failure);
        }
        LOG.info("migrated {}", address.root());
        untoldMigrations.add(address.root());
        Spool.open(place).ifPresent(OpenSpools::publishOrders);
    }

    /** An old symq that stays installed hangs up its terminals when the spool changes. One that has been replaced hands them on. */
    private static void spareInteractiveJobs(Migration migration, String host) {
        boolean staysInstalled = migration
                .olderHostFiles()
                .flatMap(files -> files.pulse(host, Startups.Role.HANDLER))
                .filter(Liveness::runsFromAnotherInstallation)
                .isPresent();
        if (!staysInstalled) {
            return;
        }
        migration.olderJobs().stream()
                .filter(job -> job.spec().isInteractive()
                        && job.attempt() != null
                        && job.spec().origin().host().equals(host))
                .findFirst()
                .ifPresent(job -> {
                    throw new SpoolException(
                            "upgrading the spool to format %d would hang up interactive job %s, which the old symq attends; leave that job first, or run symq upgrade --yes"
                                    .formatted(Spool.FORMAT, job.id()));
                });
    }

    /** A shared spool may be closed to all but a group. */
    private static boolean isPrivate(Path root) {
        try {
            return Collections.disjoint(
                    Files.getPosixFilePermissions(root),
                    Set.of(PosixFilePermission.GROUP_EXECUTE, PosixFilePermission.OTHERS_EXECUTE));
        } catch (IOException absent) {
            return true;
        }
    }

    /** Whether this JVM has seen a migration through. Only the first to ask is told so. */
    public boolean takeMigration(Address address) {
        return untoldMigrations.remove(address.root());
    }

    /** No steward may be left to do this, and a restore or a repair goes by the orders to know what still runs. */
    private static void publishOrders(Spool spool) {
        State state = spool.ledger().refresh();
        state.hosts().forEach(host -> spool.hostFiles().publishOrders(state, host));
    }

    /** By its directory, for when its ledger cannot say. */
    public static boolean isShared(Path root) {
        try {
            return Files.getPosixFilePermissions(root)
                    .containsAll(Set.of(PosixFilePermission.OTHERS_READ, PosixFilePermission.OTHERS_EXECUTE));
        } catch (IOException absent) {
            return false;
        }
    }

    public Spool require(Address address) {
        return open(address).orElseThrow(address::noSpool);
    }

    /** Throws if its filesystem cannot keep the promises. Looks once for each spool, since every qsub asks. */
    public void requireFitFilesystem(Spool spool) {
        if (!onFitFilesystem.contains(spool)) {
            refuseUnfitFilesystem(spool.root());
            onFitFilesystem.add(spool);
        }
    }

    public static void refuseUnfitFilesystem(Path root) {
        MountFlaws.refusal(root).ifPresent(refusal -> {
            throw new SpoolException(refusal);
        });
    }

    /** Makes a personal spool if there has never been one. */
    public Spool openOrCreate(Address address, User user) {
        return open(address).orElseGet(() -> {
            var _ = createPersonal(address, user, Site.unconfigured());
            return require(address);
        });
    }

    /** False if there is a spool already. */
    public boolean createPersonal(Address address, User user, Site site) {
        if (address.siteWide()) {
            throw new SpoolException(
                    "%s names a spool for all users; make it with --shared, or name your own in SYMQ_SPOOL"
                            .formatted(Address.SITE_FILE));
        }
        refuseUnfitFilesystem(address.root());
        makeParent(address.root());
        boolean made = new Founding(new Event.Founded(user, false, PolicyPlanner.LEARNING), site)
                .create(place(address, new RealDisk(address.root())));
        address.rememberUse();
        return made;
    }

    /** False if there is a spool already. */
    public boolean createShared(Address address, Account owner, Site site) {
        Path root = address.root();
        refuseUnfitFilesystem(root);
        makeParent(root);
        Disk disk = new RealDisk(root);
        if (ROOT) {
            handOver(root, owner);
            disk = new OwnersDisk(disk, owner.user().uid(), owner.gid());
        }
        return new Founding(new Event.Founded(owner.user(), true, PolicyPlanner.LEARNING), site)
                .create(place(address, disk));
    }

    public static void makeParent(Path root) {
        Path parent = requireNonNullElse(root.getParent(), root);
        try {
            Files.createDirectories(parent);
        } catch (IOException failure) {
            throw new SpoolException(
                    "cannot create %s: %s; name another place in SYMQ_SPOOL"
                            .formatted(parent, Failures.reason(failure)),
                    failure);
        }
    }

    /** Gives the owner a new or empty directory, which in a place like /srv only root can. */
    private static void handOver(Path root, Account owner) {
        boolean made = root.toFile().mkdir();
        try (Stream<Path> files = Files.list(root)) {
            if (files.allMatch(file -> file.endsWith("lost+found"))) {
                Files.setAttribute(root, "unix:uid", owner.user().uid());
                Files.setAttribute(root, "unix:gid", owner.gid());
            }
        } catch (IOException squashed) {
            // Root has no rights on this filesystem, so the owner must make it, or have it already.
            if (made) {
                root.toFile().delete();
            }
        }
    }

    /** For work on a spool that may not open. */
    public SpoolPlace place(Address address) {
        return place(address, diskFor(address.root()));
    }

    private SpoolPlace place(Address address, Disk disk) {
        return new SpoolPlace(address.root(), address.host(), disk, Ticker.SYSTEM, random);
    }

    /** Root takes the rights of whoever owns the spool. */
    private static Disk diskFor(Path root) {
        var disk = new RealDisk(root);
        int uid = ROOT ? idOf(root, "uid") : 0;
        return uid > 0 ? new OwnersDisk(disk, uid, idOf(root, "gid")) : disk;
    }

    private static int idOf(Path file, String kind) {
        try {
            return (int) Files.getAttribute(file, "unix:" + kind);
        } catch (IOException absent) {
            return -1;
        }
    }
}
