package symq.handler.local;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import symq.handler.shepherd.AttemptFiles;
import symq.handler.shepherd.ShepherdLink;
import symq.model.AttemptId;
import symq.model.JobId;

/** What a {@link LocalWorkplace}'s directory tells of its attempts with no handler. */
public final class LocalAttempts {
    private LocalAttempts() {}

    /** The jobs whose shepherds are alive. */
    public static List<JobId> running(Path directory) {
        return jobsOf(directory, LocalAttempts::hasShepherd);
    }

    /** Those whose shepherds have recorded an end. */
    public static List<AttemptId> ended(Path directory) {
        return those(directory, files -> files.shepherdRecord().end() != null);
    }

    static List<JobId> jobsOf(Path directory, Predicate<AttemptFiles> wanted) {
        return those(directory, wanted).stream().map(AttemptId::job).distinct().toList();
    }

    private static List<AttemptId> those(Path directory, Predicate<AttemptFiles> wanted) {
        try {
            return AttemptFiles.allIn(directory.toAbsolutePath()).stream()
                    .filter(wanted)
                    .map(AttemptFiles::attempt)
                    .toList();
        } catch (IOException nothingRanHere) {
            return List.of();
        }
    }

    private static boolean hasShepherd(AttemptFiles files) {
        try (ShepherdLink link = ShepherdLink.connect(files.marker()).orElse(null)) {
            return link != null;
        } catch (IOException unreachable) {
            return false;
        }
    }
}
