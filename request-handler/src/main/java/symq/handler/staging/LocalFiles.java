package symq.handler.staging;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** This host's files. Not through commons-vfs2, whose move deletes the target first. */
final class LocalFiles implements Target {
    private static final Set<PosixFilePermission> EVERYTHING = EnumSet.allOf(PosixFilePermission.class);
    private static final Set<PosixFilePermission> NO_EXECUTE = PosixFilePermissions.fromString("rw-rw-rw-");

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
        if (Files.exists(file) && !Files.isRegularFile(file)) {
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
            }
            Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(part);
        }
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
                Path real = realPath(Path.of(path));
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

    /** With links resolved, as far as the path exists. */
    static Path realPath(Path path) throws IOException {
        Path parent = path.getParent();
        return parent == null || Files.exists(path)
                ? path.toRealPath()
                : realPath(parent).resolve(requireNonNull(path.getFileName())).normalize();
    }
}
