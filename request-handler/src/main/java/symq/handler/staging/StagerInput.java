package symq.handler.staging;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import symq.model.JobId;
import symq.model.staging.Staging;
import symq.model.staging.Transfer;

/**
 * All that a {@link Stager} is told.
 *
 * @param staging as typed
 * @param directory where the job starts
 * @param scratch its {@code TMPDIR}
 */
public record StagerInput(
        Staging.Direction direction,
        Staging staging,
        JobId job,
        String site,
        String directory,
        String scratch,
        String user,
        String home) {
    private static final int FIXED_WORDS = 9;

    public List<String> toWords() {
        var words = new ArrayList<>(List.of(
                direction.name(),
                directory,
                scratch,
                user,
                home,
                staging.directory(),
                String.join(" ", staging.localHosts()),
                job.toString(),
                site));
        words.addAll(staging.texts(direction));
        return words;
    }

    static StagerInput fromWords(List<String> words) {
        var direction = Staging.Direction.valueOf(words.getFirst());
        List<String> texts = words.subList(FIXED_WORDS, words.size());
        boolean in = direction == Staging.Direction.IN;
        var staging = new Staging(
                in ? texts : List.of(),
                in ? List.of() : texts,
                words.get(5),
                List.of(words.get(6).split(" ", -1)));
        return new StagerInput(
                direction,
                staging,
                JobId.parse(words.get(7)).orElseThrow(),
                words.get(8),
                words.get(1),
                words.get(2),
                words.get(3),
                words.get(4));
    }

    /** Such words have the job's id filled into their transfers. It counts as job 0. */
    static StagerInput fromWordsWithoutJob(List<String> words) {
        var all = new ArrayList<>(words);
        all.addAll(FIXED_WORDS - 2, List.of("0", ""));
        return fromWords(all);
    }

    Path jobSideOf(Transfer transfer) {
        return Path.of(transfer.inScratch() ? scratch : directory).resolve(transfer.execPath());
    }
}
