package symq.cli.waiting;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import symq.cli.Caller;
import symq.model.job.Job;
import symq.model.text.OsText;

/**
 * The failures that {@code qwait} has told this user of on this machine, so that a wait for all jobs does not fail for one
 * that has been dealt with. If the note is lost, a failure is only told twice.
 */
final class ToldFailures {
    private static final int MOST_KEPT = 10_000;
    private static final int LONGEST_LINE_BYTES = 64;

    private final Caller caller;
    /** Oldest first. */
    private final Set<String> lines = new LinkedHashSet<>();

    ToldFailures(Caller caller) {
        this.caller = caller;
        try {
            if (file().isPresent()) {
                byte[] note = caller.read(file().orElseThrow(), 0, MOST_KEPT * LONGEST_LINE_BYTES);
                OsText.decode(note).lines().forEach(lines::add);
            }
        } catch (IOException none) {
            lines.clear();
        }
    }

    boolean has(Job job) {
        return lines.contains(line(job));
    }

    void add(List<Job> failed) {
        failed.forEach(job -> lines.add(line(job)));
        String text = lines.stream()
                .skip(Math.max(0, lines.size() - MOST_KEPT))
                .map(line -> line + "\n")
                .collect(Collectors.joining());
        try {
            if (file().isPresent()) {
                caller.save(file().orElseThrow(), OsText.encode(text));
            }
        } catch (IOException unwritable) {
            // They are then only told twice.

        }
    }

    private Optional<String> file() {
        return caller.notesDirectory().map(directory -> directory + "/qwait-told");
    }

    /** Another spool may have a job of the same id. */
    private static String line(Job job) {
        return job.id() + " " + job.submitted().toEpochMilli();
    }
}
