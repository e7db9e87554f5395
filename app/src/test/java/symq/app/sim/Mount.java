package symq.app.sim;

import static symq.app.sim.Scheduler.MILLISECOND;
import static symq.app.sim.Scheduler.SECOND;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import symq.model.User;
import symq.spool.disk.Underway;

/** One process's view of the server, with all that NFS is known to do. Other processes run during every call. */
final class Mount extends PlainMount {
    /** What a host's kernel remembers, which outlives its processes. */
    static final class Cache {
        /** The last few different listings of each directory, latest last. */
        private final Map<Path, List<List<String>>> listings = new HashMap<>();

        private final Map<Path, byte[]> contents = new HashMap<>();
        private final Set<Path> absences = new HashSet<>();
    }

    private static final int LISTINGS_KEPT = 3;

    private final World world;
    private final boolean onServer;
    private final Map<Path, List<List<String>>> listings;
    private final Map<Path, byte[]> contents;
    private final Set<Path> absences;

    /** @param onServer whether the process runs on the server's own host */
    Mount(World world, User user, Cache cache, boolean onServer) {
        super(world.server, user);
        this.onServer = onServer;
        this.world = world;
        listings = cache.listings;
        contents = cache.contents;
        absences = cache.absences;
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        refresh(directory);
        List<String> now = super.list(directory);
        List<List<String>> earlier = listings.computeIfAbsent(directory, _ -> new ArrayList<>(List.of(now)));
        if (world.strikes(Trouble.STALE_LISTING, world.focused ? 0.6 : 0.1)) {
            List<String> before = world.any(earlier);
            return switch (world.random.nextInt(3)) {
                case 0 -> before;
                case 1 -> Stream.concat(before.stream(), now.stream()).toList();
                default -> now.stream().filter(before::contains).toList();
            };
        }
        if (!now.equals(earlier.getLast())) {
            earlier.add(now);
        }
        if (earlier.size() > LISTINGS_KEPT) {
            earlier.removeFirst();
        }
        return now;
    }

    @Override
    public void refresh(Path directory) {
        travel();
        absences.removeIf(file -> file.getParent().equals(directory));
    }

    @Override
    public byte[] read(Path file) throws IOException {
        travel();
        if (absences.contains(file)) {
            throw new Server.Absent(file);
        }
        byte[] before = contents.get(file);
        try {
            byte[] now = super.read(file);
            if (before != null && !Arrays.equals(before, now)) {
                if (world.strikes(Trouble.VANISHING_NAME, 0.05)) {
                    throw new Server.Absent(file);
                }
                if (world.strikes(Trouble.STALE_CONTENT, 0.1)) {
                    return before;
                }
            }
            contents.put(file, now);
            return now;
        } catch (NoSuchFileException absent) {
            if (before != null && world.strikes(Trouble.STALE_CONTENT, world.focused ? 0.9 : 0.3)) {
                return before;
            }
            absences.add(file);
            throw absent;
        }
    }

    @Override
    public void create(Path file, byte[] content, int mode, boolean force) throws IOException {
        travel();
        absences.remove(file);
        super.create(file, content, mode, force || outlivesServer());
        answer(file);
    }

    @Override
    public boolean isLocal() {
        return world.clientsOutlive ? onServer : world.allLocal || (onServer && world.serverIsAHost);
    }

    /** Half of it is left for as late as can be. */
    @Override
    public Underway begin(Runnable work) {
        if (world.random.nextBoolean()) {
            return super.begin(work);
        }
        var late = new ArrayList<Runnable>();
        Underway running = Underway.on(late::add, work);
        return () -> {
            if (!late.isEmpty()) {
                late.removeFirst().run();
            }
            running.await();
        };
    }

    /** A client that can outlive the server is answered only once its change is durable, as by NFS. */
    private void answer(Path changed) throws IOException {
        if (outlivesServer()) {
            server.force(changed.getParent());
        }
    }

    private boolean outlivesServer() {
        return world.clientsOutlive && !onServer;
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        travel();
        absences.remove(to);
        contents.remove(to);
        if (world.strikes(Trouble.LATE_RENAME, 0.03)) {
            // A power loss empties the server's queues.
            long outages = world.outages;
            world.scheduler.after(world.upTo(2 * SECOND), () -> {
                try {
                    if (world.outages == outages) {
                        server.rename(from, to);
                        answer(to);
                    }
                } catch (IOException tooLate) {
                    // Its sender has long since been told that it failed.
                }
            });
            throw new IOException("Input/output error");
        }
        super.rename(from, to);
        answer(to);
        world.renamed(to);
        travel();
        if (world.strikes(Trouble.LOST_REPLY, 0.05)) {
            throw new Server.Absent(from);
        }
    }

    @Override
    public void delete(Path path) throws IOException {
        travel();
        super.delete(path);
        answer(path);
        if (path.getParent().endsWith("entries")) {
            world.onDecisiveChange.run();
        }
    }

    @Override
    public void rewrite(Path file, byte[] content) throws IOException {
        travel();
        Server.Inode inode = server.find(file);
        inode.content = content;
        inode.forced = true;
    }

    @Override
    public void truncate(Path file) throws IOException {
        travel();
        super.truncate(file);
    }

    @Override
    public void makeDirectory(Path directory, int mode) throws IOException {
        travel();
        super.makeDirectory(directory, mode);
        answer(directory);
    }

    @Override
    public void force(Path path) throws IOException {
        travel();
        // No client can force what another wrote.
        if (isLocal() || server.find(path).names != null) {
            server.force(path);
        }
    }

    @Override
    public Dropped readDropped(Path file, int mode, int maxBytes) throws IOException {
        travel();
        Dropped dropped = super.readDropped(file, mode, maxBytes);
        // Long enough, now and then, for the request to be served by another manager and forgotten.
        if (world.strikes(Trouble.STALLED_REQUEST, 0.04)) {
            world.scheduler.sleep(world.random.nextLong(25 * SECOND, 40 * SECOND));
        }
        return dropped;
    }

    @Override
    public Glance glance(Path path) throws IOException {
        travel();
        return super.glance(path);
    }

    private void travel() {
        boolean stalls = world.strikes(Trouble.STALLED_CALL, 0.001);
        world.scheduler.sleep(stalls ? world.upTo(10 * SECOND) : 50 + world.random.nextLong(2 * MILLISECOND));
        while (server.stalledUntil > world.scheduler.now()) {
            world.scheduler.sleep(
                    server.stalledUntil - world.scheduler.now() + world.random.nextLong(20 * MILLISECOND));
        }
    }
}
