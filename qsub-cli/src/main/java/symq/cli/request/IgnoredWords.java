package symq.cli.request;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import symq.model.job.Labels;

/** Tells a user which of a request's words mean nothing on this site. */
public final class IgnoredWords {
    private IgnoredWords() {}

    /** Empty if there are none. */
    public static Optional<String> warning(List<Labels.Foreign> words) {
        return words.isEmpty()
                ? Optional.empty()
                : Optional.of(words.stream()
                        .map(word -> word.kind().name().toLowerCase(Locale.ROOT) + " " + word.text())
                        .collect(Collectors.joining(", ", "ignored on this site: ", "")));
    }
}
