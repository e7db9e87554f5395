package symq.app.doctor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import symq.app.doctor.Finding.Level;
import symq.spool.Probe;
import symq.spool.Spool;
import symq.spool.disk.Failures;
import symq.spool.disk.MountFlaws;
import symq.spool.disk.RealDisk;
import symq.spool.store.SpoolException;

/** Whether the spool's filesystem does, from this host, what the protocol needs. */
public final class FilesystemChecks {
    private static final int TRIES = 25;
    private static final long LOW_SPACE_BYTES = 100L << 20;
    private static final Duration SLOW_WRITE = Duration.ofMillis(100);

    private FilesystemChecks() {}

    /** @param mayWrite whether the caller can write the spool, which most of the checks need */
    public static List<Finding> of(Spool spool, boolean mayWrite) {
        var findings = new ArrayList<>(mount(spool.root()));
        findings.add(space("space", spool.root()));
        if (!mayWrite) {
            findings.add(new Finding(Level.NOTE, "renames", "not tried; run this as root or as the spool's owner"));
            return findings;
        }
        try (Probe probe = spool.newProbe()) {
            int wrong = probe.racesWithoutOneWinner(TRIES) + (probe.keepsFullDirectories() ? 0 : 1);
            findings.add(Finding.of(
                    wrong == 0,
                    Level.FAIL,
                    "renames",
                    wrong == 0 ? "each of " + TRIES + " races had one winner" : wrong + " rename(s) were not atomic",
                    "a job could start twice, so move the spool to another filesystem"));
            int invisible = probe.invisibleFiles(TRIES);
            findings.add(Finding.of(
                    invisible == 0,
                    Level.WARN,
                    "visibility",
                    "%d of %d new files were seen at once".formatted(TRIES - invisible, TRIES),
                    "jobs will be slow to start; shorten the mount's caching of directories"));
            Duration write = probe.durableWrite();
            findings.add(Finding.of(
                    write.compareTo(SLOW_WRITE) < 0,
                    Level.WARN,
                    "speed",
                    String.format(Locale.ROOT, "a durable write takes %.1f ms", write.toNanos() / 1e6),
                    "qsub waits for several, so put the spool on a faster disk"));
        } catch (SpoolException failure) {
            findings.add(new Finding(Level.FAIL, "writing", String.valueOf(failure.getMessage())));
        }
        return findings;
    }

    static Finding space(String topic, Path directory) {
        try {
            long free = Files.getFileStore(directory).getUsableSpace();
            return Finding.of(
                    free >= LOW_SPACE_BYTES,
                    Level.WARN,
                    topic,
                    "%d MiB free in %s".formatted(free >> 20, directory),
                    "nothing starts once it is full, so free some");
        } catch (IOException failure) {
            return new Finding(Level.WARN, topic, "cannot measure " + directory + ": " + Failures.reason(failure));
        }
    }

    private static List<Finding> mount(Path root) {
        var disk = new RealDisk(root);
        return List.of(MountFlaws.refusal(root)
                .map(flaw -> new Finding(Level.FAIL, "filesystem", flaw))
                .or(() -> MountFlaws.warning(root).map(risk -> new Finding(Level.WARN, "filesystem", risk)))
                .orElseGet(() -> new Finding(
                        Level.OK, "filesystem", disk.type() + (disk.isLocal() ? ", local to this machine" : ""))));
    }
}
