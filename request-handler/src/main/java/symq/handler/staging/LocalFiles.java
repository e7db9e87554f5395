package symq.handler.staging;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import symq.spool.disk.RealPaths;

/** This host's files. Not through commons-vfs2, whose move deletes the target first. */
final class LocalFiles implements Target, FileNames {
    private static final Set<PosixFilePermission> EVERYTHING = EnumSet.allOf(PosixFilePermission.class);
    private static final Set<PosixFilePermission> NO_EXECUTE = PosixFilePermissions.fromString("rw-rw-rw-");

    private final Placement placement;

    LocalFiles(Placement placement) {
        this.placement = placement;
    }

    @Override
    public boolean isDirectory(String path) {
        return Files.isDirectory(Path.of(path));
    }

    @Override
    public void makeDirectory(String path) throws IOException {
        Files.createDirectories(Path.of(path));
    }

    @Override
    public void write(String path, InputStream content, boolean executable) throws IOException {
        Path file = Path.of(path);
        if (isOtherThanAFile(file)) {
            throw new Hopeless(path + " is there already, and is no plain file");
        }
        Path part = Files.createDirectories(requireNonNull(file.getParent())).resolve(PartialFiles.newName());
        PartialFiles.note(part);
        try {
            try (FileChannel out = FileChannel.open(
                    part,
                    Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                    PosixFilePermissions.asFileAttribute(executable ? EVERYTHING : NO_EXECUTE))) {
                content.transferTo(Channels.newOutputStream(out));
                if (placement.mustLast()) {
                    out.force(false);
                }
            }
            placement.put(this, part.toString(), path);
        } finally {
            Files.deleteIfExists(part);
        }
    }

    /** In one look, since another task may move it away between two. */
    private static boolean isOtherThanAFile(Path file) {
        try {
            return !Files.readAttributes(file, BasicFileAttributes.class).isRegularFile();
        } catch (IOException absent) {
            return false;
        }
    }

    @Override
    public Optional<Instant> modified(String path) throws IOException {
        try {
            return Optional.of(Files.getLastModifiedTime(Path.of(path), LinkOption.NOFOLLOW_LINKS)
                    .toInstant());
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        }
    }

    @Override
    public boolean knownAlike(String one, String other) {
        try {
            return Files.mismatch(Path.of(one), Path.of(other)) < 0;
        } catch (IOException unreadable) {
            return false;
        }
    }

    @Override
    public void remove(String path) throws IOException {
        Files.deleteIfExists(Path.of(path));
    }

    @Override
    public void replace(String from, String to) throws IOException {
        Files.move(Path.of(from), Path.of(to), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public boolean renameUnlessTaken(String from, String to) throws IOException {
        try {
            try {
                Files.createLink(Path.of(to), Path.of(from));
            } catch (FileAlreadyExistsException taken) {
                throw taken;
            } catch (FileSystemException noHardLinks) {
                // This looks before it renames, so it can miss a file that comes in between.
                Files.move(Path.of(from), Path.of(to));
            }
        } catch (FileAlreadyExistsException taken) {
            return false;
        }
        remove(from);
        return true;
    }

    /** Links are followed, as {@code scp} does. */
    record Tree(Path root) implements Source {
        @Override
        public String name() {
            return Objects.toString(root.normalize().getFileName(), "");
        }

        @Override
        public boolean isDirectory() throws IOException {
            return Files.readAttributes(root, BasicFileAttributes.class).isDirectory();
        }

        @Override
        public void copyTo(Target target, String path) throws IOException {
            if (target instanceof LocalFiles) {
                Path real = RealPaths.of(Path.of(path));
                // On a shared filesystem, it may be where it is wanted already.
                if (real.equals(root.toRealPath())) {
                    return;
                }
                if (real.startsWith(root.toRealPath())) {
                    throw new Hopeless("it would be copied into itself");
                }
            }
            try (Stream<Path> all = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
                for (Iterator<Path> files = all.iterator(); files.hasNext(); ) {
                    Path file = files.next();
                    copy(file, target, file.equals(root) ? path : path + "/" + root.relativize(file));
                }
            }
        }

        private static void copy(Path file, Target target, String path) throws IOException {
            if (path.indexOf('\uFFFD') >= 0) {
                throw new Hopeless("the name of " + file + " is not UTF-8");
            }
            PosixFileAttributes attributes = Files.readAttributes(file, PosixFileAttributes.class);
            if (attributes.isDirectory()) {
                target.makeDirectory(path);
            } else if (attributes.isRegularFile()) {
                try (InputStream content = Files.newInputStream(file)) {
                    target.write(path, content, attributes.permissions().contains(PosixFilePermission.OWNER_EXECUTE));
                }
            } else {
                throw new Hopeless(file + " is neither a file nor a directory");
            }
        }
    }
}
