package symq.spool.recovery;

import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.ReadOnlyFileSystemException;
import java.util.List;
import java.util.NavigableSet;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import symq.spool.disk.Disk;
import symq.spool.disk.Failures;
import symq.spool.store.SpoolException;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Store;

/** A file that {@link BackupWriter} wrote, open for reading. No name in it is ever used to write a file. */
public final class Backup implements AutoCloseable {
    private static final String COMMENT = "symq backup ";
    private static final int LARGEST_MEMBER = 1 << 30;

    private final Path file;
    private final ZipFile zip;
    private final NavigableSet<String> names = new TreeSet<>();

    private Backup(Path file, ZipFile zip) {
        this.file = file;
        this.zip = zip;
        zip.stream().forEach(entry -> names.add(entry.getName()));
    }

    public static Backup open(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new SpoolException(file + (Files.exists(file) ? " is not a regular file" : " does not exist"));
        }
        try {
            var zip = new ZipFile(file.toFile());
            if (String.valueOf(zip.getComment()).startsWith(COMMENT)) {
                return new Backup(file, zip);
            }
            zip.close();
        } catch (ZipException | EOFException notOurs) {
            // Reported below.
        } catch (IOException failure) {
            throw Store.failed("read", file, failure);
        }
        throw new SpoolException(file + " is not a file that symq backup wrote, or has been cut short");
    }

    @Override
    public void close() {
        try {
            zip.close();
        } catch (IOException failure) {
            throw Store.failed("close", file, failure);
        }
    }

    /** A zip's own checksums leave out the names. */
    static String commentFor(SortedSet<String> names) {
        var checksum = new CRC32();
        checksum.update(String.join("\n", names).getBytes(StandardCharsets.UTF_8));
        return COMMENT + Long.toHexString(checksum.getValue());
    }

    ReadableChain readable(SpoolPlace place) {
        var archive = new SpoolPlace(file, place.host(), new Members(), place.ticker(), place.random());
        if (!commentFor(names).equals(zip.getComment())) {
            throw damaged("its list of files has changed");
        }
        return ReadableChain.at(archive).orElseThrow(() -> damaged("it holds no entries"));
    }

    /** Not a {@link DamagedFileException}, which a repair would work around. */
    SpoolException damaged(String how) {
        return new SpoolException("the backup %s is damaged (%s); use another".formatted(file, how));
    }

    /** The archive as a directory that cannot be written. */
    private final class Members implements Disk {
        @Override
        public List<String> list(Path directory) {
            String prefix = directory.equals(file) ? "" : file.relativize(directory) + "/";
            return names.subSet(prefix, prefix + Character.MAX_VALUE).stream()
                    .map(name -> name.substring(prefix.length()).split("/", -1)[0])
                    .filter(name -> name.matches("[\\w.-]+"))
                    .distinct()
                    .toList();
        }

        @Override
        public byte[] read(Path path) throws NoSuchFileException {
            ZipEntry entry = zip.getEntry(file.relativize(path).toString());
            if (entry == null) {
                throw new NoSuchFileException(path.toString());
            }
            if (entry.getSize() < 0 || entry.getSize() > LARGEST_MEMBER) {
                throw damaged(entry.getName() + " is larger than 1 GiB");
            }
            try (var in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
                byte[] bytes = in.readNBytes((int) entry.getSize());
                if (in.getChecksum().getValue() != entry.getCrc()) {
                    throw damaged("the checksum of " + entry.getName() + " does not match");
                }
                return bytes;
            } catch (IOException failure) {
                throw damaged(entry.getName() + ": " + Failures.reason(failure));
            }
        }

        @Override
        public void refresh(Path directory) {}

        @Override
        public void force(Path directory) {}

        @Override
        public void create(Path path, byte[] content, int mode, boolean force) {
            throw new ReadOnlyFileSystemException();
        }

        @Override
        public void rename(Path from, Path to) {
            throw new ReadOnlyFileSystemException();
        }

        @Override
        public void delete(Path path) {
            throw new ReadOnlyFileSystemException();
        }

        @Override
        public void rewrite(Path path, byte[] content) {
            throw new ReadOnlyFileSystemException();
        }

        @Override
        public void truncate(Path path) {
            throw new ReadOnlyFileSystemException();
        }

        @Override
        public void makeDirectory(Path directory, int mode) {
            throw new ReadOnlyFileSystemException();
        }

        @Override
        public void deleteDropped(Path path) {
            throw new ReadOnlyFileSystemException();
        }

        @Override
        public Glance glance(Path path) {
            throw new UnsupportedOperationException("a backup holds no requests");
        }

        @Override
        public Dropped readDropped(Path path, int mode, int maxBytes) {
            return new Suspect("a backup holds no requests");
        }
    }
}
