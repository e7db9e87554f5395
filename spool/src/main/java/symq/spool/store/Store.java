package symq.spool.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.spool.disk.Disk;
import symq.spool.disk.Failures;
import symq.spool.disk.Underway;

/** Whole files on a {@link Disk}, with every failure turned into a {@link SpoolException} that names the file. */
public final class Store {
    private static final Logger LOG = LoggerFactory.getLogger(Store.class);

    private final Disk disk;
    private final RandomGenerator random;

    public Store(Disk disk, RandomGenerator random) {
        this.disk = disk;
        this.random = random;
    }

    public Disk disk() {
        return disk;
    }

    /** 16 hexadecimal digits that no host has used. */
    public String uniqueId() {
        return HexFormat.of().toHexDigits(random.nextLong());
    }

    /** Sorted. Leaves out temporary names, ours and those of NFS, which start with a dot. */
    public List<String> names(Path directory) {
        List<String> names = allNames(directory);
        names.removeIf(name -> name.startsWith("."));
        return names;
    }

    /** Sorted; empty for a directory that does not exist. */
    public List<String> allNames(Path directory) {
        try {
            return new ArrayList<>(new TreeSet<>(disk.list(directory)));
        } catch (NoSuchFileException absent) {
            return new ArrayList<>();
        } catch (IOException failure) {
            throw failed("list", directory, failure);
        }
    }

    /** Empty if the file is absent even after a look past this host's caches. */
    public Optional<byte[]> read(Path file) {
        for (boolean secondLook = false; ; secondLook = true) {
            try {
                return Optional.of(disk.read(file));
            } catch (IOException failure) {
                if (secondLook && failure instanceof NoSuchFileException) {
                    return Optional.empty();
                }
                if (secondLook) {
                    throw failed("read", file, failure);
                }
                disk.refresh(parentOf(file));
            }
        }
    }

    /** Durably creates a file that nothing refers to yet, and so needs no temporary name. */
    public void createDurably(Path file, byte[] content, int mode) {
        create(file, content, mode, true);
    }

    private void create(Path file, byte[] content, int mode, boolean durable) {
        try {
            disk.create(file, content, mode, durable);
            if (durable) {
                disk.force(parentOf(file));
            }
        } catch (IOException failure) {
            discard(file);
            throw failed("write", file, failure);
        }
    }

    /** Begins {@link #createDurably}. On a local disk the file is there to read when this returns, and only its forces go on. */
    public Underway beginCreating(Path file, byte[] content, int mode) {
        if (!disk.isLocal()) {
            return disk.begin(() -> createDurably(file, content, mode));
        }
        create(file, content, mode, false);
        return Underway.all(List.of(beginForcing(file), beginForcing(parentOf(file))));
    }

    /** Makes durable a file that another may have written, unless it is gone. See {@link Disk#rewrite}. */
    public void secure(Path file, byte[] content) {
        try {
            disk.rewrite(file, content);
            disk.force(parentOf(file));
        } catch (NoSuchFileException doneWith) {
            // Whoever deleted it knew that it is no longer needed.
        } catch (IOException failure) {
            throw failed("sync", file, failure);
        }
    }

    public Underway beginForcing(Path path) {
        return disk.begin(() -> force(path));
    }

    /** Puts a complete file in place, replacing any of that name. */
    public void publish(Path file, byte[] content, int mode, boolean durable) {
        replace(file, content, mode, durable);
        if (durable) {
            force(parentOf(file));
        }
    }

    /** As {@link #publish}, but the name is never forced. */
    public void replace(Path file, byte[] content, int mode, boolean forceContent) {
        Path temporary = file.resolveSibling("." + uniqueId());
        try {
            disk.create(temporary, content, mode, forceContent);
            disk.rename(temporary, file);
        } catch (IOException failure) {
            discard(temporary);
            throw failed("write", file, failure);
        }
    }

    public void makeDirectory(Path directory, int mode) {
        try {
            disk.makeDirectory(directory, mode);
        } catch (IOException failure) {
            throw failed("create", directory, failure);
        }
    }

    public void force(Path path) {
        try {
            disk.force(path);
        } catch (IOException failure) {
            throw failed("sync", path, failure);
        }
    }

    /** Whether the rename is known to have happened. False means unknown, not undone. */
    public boolean tryRename(Path from, Path to) {
        try {
            disk.rename(from, to);
            return true;
        } catch (IOException unknown) {
            LOG.debug("rename of {} reported: {}", from, Failures.reason(unknown));
            return false;
        }
    }

    /** Deletes what is no longer needed. A failure only leaves it for a later sweep. */
    public void discard(Path path) {
        try {
            disk.delete(path);
        } catch (IOException failure) {
            LOG.debug("cannot delete {}: {}", path, Failures.reason(failure));
        }
    }

    public static SpoolException failed(String verb, Path path, IOException failure) {
        return new SpoolException(
                "cannot %s %s: %s%s".formatted(verb, path, Failures.reason(failure), Failures.remedy(failure)),
                failure);
    }

    private static Path parentOf(Path file) {
        return requireNonNull(file.getParent());
    }
}
