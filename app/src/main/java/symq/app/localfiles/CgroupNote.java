package symq.app.localfiles;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.handler.hardware.JobCgroups;
import symq.handler.shepherd.TmpCleaners;
import symq.spool.disk.Failures;

/**
 * Where a handler's jobs get their cgroups, left beside its attempts for {@code symq doctor}. A user's shell is seldom in
 * the daemon's cgroups, and cannot read its environment. Each line is a kind, a number and a name.
 */
public record CgroupNote(Path attempts) {
    private static final Logger LOG = LoggerFactory.getLogger(CgroupNote.class);
    private static final Pattern LINE = Pattern.compile("(\\w+) (\\d{1,3}) ([^\\x00]+)");
    private static final String GPU = "gpu";

    /** Jobs run without it, so a failure is only logged. */
    public void write(JobCgroups cgroups) {
        var lines = new ArrayList<String>();
        cgroups.homes()
                .forEach((controller, home) ->
                        lines.add(controller.kernelName() + " " + home.version() + " " + home.directory()));
        cgroups.gpuMinors().forEach((uuid, minor) -> lines.add(GPU + " " + minor + " " + uuid));
        Path draft = attempts.resolve(".cgroups");
        try {
            Files.deleteIfExists(file());
            Files.write(draft, lines);
            Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-r--r--"));
            TmpCleaners.spare(draft);
            Files.move(draft, file(), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            LOG.warn("cannot write {}: {}", file(), Failures.reason(failure));
        }
    }

    /** As the last handler to start here left it. Empty if it is missing or damaged. */
    public Optional<JobCgroups> read() {
        var homes = new EnumMap<JobCgroups.Controller, JobCgroups.Home>(JobCgroups.Controller.class);
        var minors = new HashMap<String, Integer>();
        try {
            for (String line : Files.readAllLines(file())) {
                Matcher words = LINE.matcher(line);
                if (!words.matches()) {
                    return Optional.empty();
                }
                int number = Integer.parseInt(words.group(2));
                if (words.group(1).equals(GPU)) {
                    minors.put(words.group(3), number);
                } else {
                    homes.put(
                            JobCgroups.Controller.valueOf(words.group(1).toUpperCase(Locale.ROOT)),
                            new JobCgroups.Home(Path.of(words.group(3)), number));
                }
            }
        } catch (IOException | IllegalArgumentException unusable) {
            return Optional.empty();
        }
        return Optional.of(new JobCgroups(homes, minors));
    }

    private Path file() {
        return attempts.resolve("cgroups");
    }
}
