package symq.model.job;

import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is kept with a job and shown, and has no say in where or when it runs.
 *
 * @param mailOn none for the site's default
 * @param foreign what it named that means nothing on this site
 */
public record Labels(Map<Label, String> texts, List<MailOccasion> mailOn, List<KeptFile> keep, List<Foreign> foreign) {
    public static final Labels NONE = new Labels(Map.of(), List.of(), List.of(), List.of());

    public enum MailOccasion {
        NEVER,
        BEGIN,
        END,
        ABORT,
        FAILURE,
        /** The others hold for each task too, and not only for the array. */
        EACH_TASK
    }

    /** A wish to leave a stream on the job's host, or to write it directly. Output always goes straight to its file. */
    public enum KeptFile {
        STDOUT,
        STDERR,
        DIRECT
    }

    /** Another site's word: a label of a kind that this site has none of, or a resource that it ignores. */
    public record Foreign(Kind kind, String text) {
        public enum Kind {
            QUEUE,
            FEATURE,
            QOS,
            GROUP,
            RESOURCE
        }
    }

    public Labels {
        texts = texts.isEmpty() ? Map.of() : Collections.unmodifiableMap(new EnumMap<>(texts));
    }

    public @Nullable String get(Label label) {
        return texts.get(label);
    }

    public Labels with(Label label, String text) {
        var changed = new HashMap<>(texts);
        changed.put(label, text);
        return new Labels(changed, mailOn, keep, foreign);
    }

    public Labels without(Label label) {
        var changed = new HashMap<>(texts);
        changed.remove(label);
        return new Labels(changed, mailOn, keep, foreign);
    }

    public Labels withMailOn(List<MailOccasion> occasions) {
        return new Labels(texts, occasions, keep, foreign);
    }

    public Labels withKeep(List<KeptFile> files) {
        return new Labels(texts, mailOn, files, foreign);
    }

    public Labels withForeign(List<Foreign> words) {
        return new Labels(texts, mailOn, keep, words);
    }
}
