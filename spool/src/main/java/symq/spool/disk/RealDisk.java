package symq.spool.disk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static symq.spool.disk.HeldDirectories.at;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import symq.model.User;

/** The kernel's filesystem. Never interrupt a thread that uses it: that would close a file half written. */
public final class RealDisk implements Disk {
    /** Filesystems whose every change passes through this kernel, so that caches are right and file events complete. */
    private static final Set<String> LOCAL_TYPES =
            Set.of("ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay");

    private static final int UMASK = readUmask();
    private static final int PERMISSION_BITS = 0777;
    private static final int O_NONBLOCK = 04000;

    private static final Map<Integer, FileAttribute<Set<PosixFilePermission>>> ATTRIBUTES = new ConcurrentHashMap<>();

    /** Apart, so that a command that only reads makes none. */
    private static final class Helpers {
        private static final Executor POOL = new ThreadPoolExecutor(
                0,
                16,
                1,
                TimeUnit.MINUTES,
                new SynchronousQueue<>(),
                Thread.ofPlatform().name("disk-", 1).daemon().factory());
    }

    private final String type;
    private final QuietDirectories quiet = new QuietDirectories();

    /** @param place a directory on the filesystem, which need not exist yet */
    public RealDisk(Path place) {
        Path existing = place.toAbsolutePath();
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        type = typeOf(existing);
    }

    /** As the mount table names it: {@code ext4}, {@code nfs4}. */
    public String type() {
        return type;
    }

    @Override
    public boolean isLocal() {
        return LOCAL_TYPES.contains(type);
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        long now = System.nanoTime();
        boolean fetches = !isNfs() || !quiet.isQuiet(directory, now);
        if (fetches) {
            refresh(directory);
        }
        var names = new ArrayList<String>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(at(directory))) {
            listing.forEach(path -> names.add(path.getFileName().toString()));
        } catch (DirectoryIteratorException failure) {
            throw new IOException(failure.getMessage(), failure);
        }
        if (isNfs()) {
            quiet.saw(directory, names, fetches, now);
        }
        return names;
    }

    private boolean isNfs() {
        return type.startsWith("nfs");
    }

    @Override
    public void refresh(Path directory) {
        if (isLocal()) {
            return;
        }
        // Opening revalidates the directory. On NFSv3 that can miss a change for good, unless its pages go too.
        int descriptor = Libc.open(at(directory), Libc.O_RDONLY);
        if (descriptor >= 0) {
            Libc.dropCachedPages(descriptor);
            Libc.close(descriptor);
        }
    }

    @Override
    public boolean surelyHas(Path path) {
        return isLocal() && path.toFile().exists();
    }

    @Override
    public byte[] read(Path file) throws IOException {
        return Files.readAllBytes(at(file));
    }

    @Override
    public void create(Path file, byte[] content, int mode, boolean force) throws IOException {
        var options = Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        try (FileChannel channel = FileChannel.open(at(file), options, attribute(mode))) {
            if ((mode & UMASK) != 0) {
                Files.setAttribute(at(file), "unix:mode", mode);
            }
            write(channel, content);
            if (force) {
                channel.force(true);
            }
        }
    }

    @Override
    public void rewrite(Path file, byte[] content) throws IOException {
        try (FileChannel channel = FileChannel.open(at(file), StandardOpenOption.WRITE)) {
            write(channel, content);
            channel.force(true);
        }
    }

    /** In pieces, because the JDK keeps a native buffer as large as the largest write for each thread. */
    private static void write(FileChannel channel, byte[] content) throws IOException {
        for (int at = 0; at < content.length; ) {
            at += channel.write(ByteBuffer.wrap(content, at, Math.min(content.length - at, 1 << 16)));
        }
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        Files.move(at(from), at(to), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void link(Path file, Path other) throws IOException {
        Files.createLink(at(other), at(file));
    }

    @Override
    public void delete(Path path) throws IOException {
        Files.deleteIfExists(at(path));
    }

    @Override
    public void truncate(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(at(file), StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
            channel.truncate(0).force(true);
        }
    }

    @Override
    public void makeDirectory(Path directory, int mode) throws IOException {
        try {
            Files.createDirectory(at(directory), attribute(mode));
        } catch (FileAlreadyExistsException exists) {
            if (!Files.isDirectory(at(directory))) {
                throw new FileSystemException(directory.toString(), null, "Not a directory");
            }
        }
        if (((int) Files.getAttribute(at(directory), "unix:mode") & 07777) != mode) {
            Files.setAttribute(at(directory), "unix:mode", mode);
        }
    }

    @Override
    public void force(Path path) throws IOException {
        // An NFS server answers a change of names only once it is durable, so this would be a round trip for nothing.
        if (isNfs()) {
            return;
        }
        try (FileChannel channel = FileChannel.open(at(path))) {
            channel.force(true);
        }
    }

    @Override
    public Underway begin(Runnable work) {
        try {
            return Underway.on(Helpers.POOL, work);
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            return Disk.super.begin(work);
        }
    }

    @Override
    public Dropped readDropped(Path file, int mode, int maxBytes) throws IOException {
        // The descriptor pins the file, so the one that is examined is the one that is read.
        int descriptor = Libc.open(file, Libc.O_PATH | Libc.O_NOFOLLOW);
        if (descriptor < 0) {
            throw new NoSuchFileException(file.toString());
        }
        try {
            Path pinned = Path.of("/proc/self/fd/" + descriptor);
            Map<String, Object> facts =
                    Files.readAttributes(pinned, "unix:isRegularFile,nlink,mode,gid,uid,owner,size");
            Object group = Files.getAttribute(requireNonNull(file.getParent()), "unix:gid");
            if (number(facts, "nlink") == 0) {
                throw new NoSuchFileException(file.toString());
            }
            if (!Objects.equals(facts.get("isRegularFile"), true) || number(facts, "nlink") != 1) {
                return new Suspect("it is not a regular file with one name");
            }
            if ((number(facts, "mode") & 07777) != mode || !group.equals(facts.get("gid"))) {
                return new Suspect("its mode is not %o, or its group not the directory's".formatted(mode));
            }
            if (number(facts, "size") > maxBytes) {
                return new Suspect("it has more than " + maxBytes + " bytes");
            }
            var owner = new User(
                    (int) number(facts, "uid"), ((UserPrincipal) requireNonNull(facts.get("owner"))).getName());
            return new Genuine(SystemGroups.addedTo(owner), readAtOnce(pinned, maxBytes));
        } finally {
            Libc.close(descriptor);
        }
    }

    @Override
    public Glance glance(Path path) throws IOException {
        Map<String, Object> facts = Files.readAttributes(path, "unix:uid,size", LinkOption.NOFOLLOW_LINKS);
        return new Glance((int) number(facts, "uid"), number(facts, "size"));
    }

    @Override
    public void deleteDropped(Path path) throws IOException {
        Trees.delete(path);
    }

    @Override
    public void holding(List<Path> directories, Runnable work) throws IOException {
        HeldDirectories.during(directories, work);
    }

    /** An ordinary open would wait for a lease on the file to be given up. None can be taken while we have it open. */
    private static byte[] readAtOnce(Path file, int maxBytes) throws IOException {
        int guard = Libc.open(file, Libc.O_RDONLY | O_NONBLOCK);
        if (guard < 0) {
            throw new FileSystemException(file.toString(), null, "Cannot be opened now");
        }
        try (InputStream content = Files.newInputStream(file)) {
            return content.readNBytes(maxBytes);
        } finally {
            Libc.close(guard);
        }
    }

    private static long number(Map<String, Object> facts, String name) {
        return ((Number) requireNonNull(facts.get(name))).longValue();
    }

    private static FileAttribute<Set<PosixFilePermission>> attribute(int mode) {
        return ATTRIBUTES.computeIfAbsent(mode, _ -> PosixFilePermissions.asFileAttribute(bits(mode)));
    }

    private static Set<PosixFilePermission> bits(int mode) {
        var letters = new StringBuilder();
        for (int bit = 8; bit >= 0; bit--) {
            letters.append((mode & PERMISSION_BITS & (1 << bit)) == 0 ? '-' : "xwr".charAt(bit % 3));
        }
        return PosixFilePermissions.fromString(letters.toString());
    }

    private static String typeOf(Path directory) {
        try {
            return Files.getFileStore(directory).type();
        } catch (IOException | RuntimeException unknown) {
            return "unknown";
        }
    }

    private static int readUmask() {
        try {
            Matcher umask = Pattern.compile("Umask:\\s*([0-7]+)")
                    .matcher(Files.readString(Path.of("/proc/self/status"), ISO_8859_1));
            return umask.find() ? Integer.parseInt(umask.group(1), 8) : PERMISSION_BITS;
        } catch (IOException unknown) {
            return PERMISSION_BITS;
        }
    }
}
