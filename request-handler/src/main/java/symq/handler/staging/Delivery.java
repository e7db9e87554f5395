package symq.handler.staging;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import symq.model.JobId;

/**
 * Decides what stage-out does about a file that is there already. It is replaced only by the result of a job that
 * succeeded, and only if it cannot be a result of the same work: another task's, another live job's, or this job's own.
 */
final class Delivery implements Placement {
    private static final int MOST_NOTES = 10;
    private static final int MOST_TRIES = 10_000;

    private final JobId job;
    private final boolean succeeded;
    private final Instant began;
    /** What each file came from, which tells a second try of one transfer from another transfer. */
    private final Map<String, Path> delivered = new HashMap<>();

    private final List<String> notes = new ArrayList<>();
    private int unnoted;
    private Path source = Path.of("");
    private boolean sharedWithTasks;

    /** @param began when the attempt did */
    Delivery(JobId job, boolean succeeded, Instant began) {
        this.job = job;
        this.succeeded = succeeded;
        this.began = began;
    }

    /** The files that follow are, or are in, this one. */
    void begin(Path from, boolean keepsTasksApart) {
        source = from;
        sharedWithTasks = job.isTask() && !keepsTasksApart;
    }

    @Override
    public boolean mustLast() {
        return true;
    }

    /** Other tasks may be doing the same, so it goes round until the name is ours or is not wanted. */
    @Override
    public void put(FileNames files, String whole, String path) throws IOException {
        var copies = new ArrayList<String>();
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            Optional<Instant> modified = files.modified(path);
            if (modified.isEmpty()) {
                if (!files.renameUnlessTaken(whole, path)) {
                    continue;
                }
            } else if (mayReplace(path, modified.get())) {
                files.replace(whole, path);
            } else if (!succeeded) {
                keepBeside(files, whole, path);
                return;
            } else {
                moveAside(files, whole, path).ifPresent(copies::add);
                continue;
            }
            // Only now, since one of them may be the very file that is staged out.
            for (String copy : copies) {
                files.remove(copy);
            }
            delivered.put(key(path), source);
            return;
        }
        throw new Hopeless("others keep writing " + path);
    }

    private boolean mayReplace(String path, Instant modified) {
        Path earlier = delivered.get(key(path));
        return earlier != null ? earlier.equals(source) : succeeded && !sharedWithTasks && modified.isBefore(began);
    }

    private void keepBeside(FileNames files, String whole, String path) throws IOException {
        if (files.knownAlike(whole, path)) {
            files.remove(whole);
            return;
        }
        String beside = freeName(files, path + ".failed-");
        files.replace(whole, beside);
        note("the job did not succeed, so %s is left as it was, and the job's file is %s".formatted(path, beside));
    }

    /** Gives its new name if it is a mere copy of ours. It is compared only once it is out of other tasks' reach. */
    private Optional<String> moveAside(FileNames files, String whole, String path) throws IOException {
        String aside = freeName(files, path + ".before-");
        try {
            files.replace(path, aside);
        } catch (NoSuchFileException movedByAnother) {
            return Optional.empty();
        }
        if (files.knownAlike(whole, aside)) {
            return Optional.of(aside);
        }
        note("%s may have been another task's, job's or transfer's result, and is kept as %s".formatted(path, aside));
        return Optional.empty();
    }

    /** No other job makes such a name. It has no brackets, which a shell would read as a pattern. */
    private String freeName(FileNames files, String prefix) throws IOException {
        String first = prefix + job.number() + (job.isTask() ? "_" + job.index() : "");
        String name = first;
        for (int number = 2; files.modified(name).isPresent(); number++) {
            name = first + "." + number;
        }
        return name;
    }

    private static String key(String path) {
        return Path.of(path).normalize().toString();
    }

    private void note(String note) {
        if (notes.size() < MOST_NOTES) {
            notes.add(note);
        } else {
            unnoted++;
        }
    }

    /** For the user: where files went that are not where they would look. */
    List<String> notes() {
        var all = new ArrayList<>(notes);
        if (unnoted > 0) {
            all.add("and likewise for %d more file(s)".formatted(unnoted));
        }
        return all;
    }
}
