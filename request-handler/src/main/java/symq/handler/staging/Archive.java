package symq.handler.staging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipException;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.jspecify.annotations.Nullable;
import symq.model.staging.Transfer;
import symq.spool.disk.RealPaths;

/**
 * Unpacks a zip or tar file, or part of it, and nothing outside its destination. It reads in one pass, where
 * commons-vfs2 would read a tar file from its start for each member.
 */
final class Archive {
    private static final int OWNER_EXECUTE = 0100;

    private final LocalFiles files = new LocalFiles(FileNames::replace);
    private final String wanted;
    private final Path asFile;
    private final Path asDirectory;
    private boolean found;

    /**
     * @param asFile where the member goes if it turns out to be a file
     * @param asDirectory and if it is a directory
     */
    private Archive(String wanted, Path asFile, Path asDirectory) {
        this.wanted = wanted;
        this.asFile = asFile;
        this.asDirectory = asDirectory;
    }

    static void unpack(Path file, Transfer.Member member, Path asFile, Path asDirectory) throws IOException {
        var archive = new Archive(member.path(), asFile, asDirectory);
        if (member.zip()) {
            archive.readZip(file);
        } else {
            archive.readTar(file);
        }
        if (!archive.found) {
            throw new Hopeless(
                    member.path().isEmpty() ? "it is empty, or no archive" : "the archive has no such member");
        }
    }

    private void readZip(Path file) throws IOException {
        try (ZipFile zip = ZipFile.builder().setPath(file).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntriesInPhysicalOrder())) {
                Path place = placeOf(entry.getName(), entry.isDirectory());
                if (place == null) {
                    continue;
                }
                if (entry.isDirectory()) {
                    Files.createDirectories(place);
                } else if (entry.isUnixSymlink()) {
                    link(entry.getName(), place, zip.getUnixSymlink(entry));
                } else {
                    try (InputStream content = checked(zip.getInputStream(entry), entry)) {
                        files.write(place.toString(), content, (entry.getUnixMode() & OWNER_EXECUTE) != 0);
                    }
                }
            }
        }
    }

    private static InputStream checked(InputStream content, ZipArchiveEntry entry) {
        return new CheckedInputStream(content, new CRC32()) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                int count = super.read(buffer, offset, length);
                if (count < 0 && getChecksum().getValue() != entry.getCrc()) {
                    throw new ZipException("the member " + entry.getName() + " is damaged");
                }
                return count;
            }
        };
    }

    private void readTar(Path file) throws IOException {
        try (InputStream raw = new BufferedInputStream(Files.newInputStream(file));
                var tar = new TarArchiveInputStream(decompressed(raw), UTF_8.name())) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path place = placeOf(entry.getName(), entry.isDirectory());
                if (place == null) {
                    continue;
                }
                if (entry.isDirectory()) {
                    Files.createDirectories(place);
                } else if (entry.isSymbolicLink()) {
                    link(entry.getName(), place, entry.getLinkName());
                } else if (entry.isLink() || entry.isFIFO() || entry.isBlockDevice() || entry.isCharacterDevice()) {
                    throw new Hopeless("the member " + entry.getName() + " is a hard link or a special file");
                } else {
                    files.write(place.toString(), tar, (entry.getMode() & OWNER_EXECUTE) != 0);
                }
            }
        }
    }

    private static InputStream decompressed(InputStream raw) throws IOException {
        String format;
        try {
            format = CompressorStreamFactory.detect(raw);
        } catch (CompressorException none) {
            return raw;
        }
        // The marks of the others are so short that a first member's name can pass for one.
        return Set.of(CompressorStreamFactory.GZIP, CompressorStreamFactory.BZIP2, CompressorStreamFactory.XZ)
                        .contains(format)
                ? new CompressorStreamFactory(true).createCompressorInputStream(format, raw)
                : raw;
    }

    /** Null for a member that is not wanted. */
    private @Nullable Path placeOf(String member, boolean directory) throws IOException {
        Path name = Path.of(member);
        if (!leadsDown(name)) {
            throw new Hopeless("the member " + member + " would lie outside its directory");
        }
        Path top = Path.of(wanted);
        name = name.normalize();
        if (!wanted.isEmpty() && !name.startsWith(top)) {
            return null;
        }
        found = true;
        if (name.equals(top)) {
            return directory ? asDirectory : asFile;
        }
        Path place = asDirectory.resolve(top.relativize(name));
        // A link may have been there before.
        if (!RealPaths.of(directory ? place : requireNonNull(place.getParent()))
                .startsWith(RealPaths.of(asDirectory))) {
            throw new Hopeless("a link would take the member " + member + " outside its directory");
        }
        return place;
    }

    /** Links that only lead downwards cannot be chained into a way out. */
    private static void link(String member, Path place, String target) throws IOException {
        if (target.isEmpty() || !leadsDown(Path.of(target))) {
            throw new Hopeless("the member " + member + " is a link to an absolute path or through '..'");
        }
        Files.createDirectories(requireNonNull(place.getParent()));
        Files.deleteIfExists(place);
        Files.createSymbolicLink(place, Path.of(target));
    }

    private static boolean leadsDown(Path path) {
        return !path.isAbsolute() && !List.of(path.toString().split("/", -1)).contains("..");
    }
}
