package symq.cli.request;

import java.util.List;
import java.util.Optional;
import symq.cli.wording.Remarks;
import symq.model.job.Labels;

/** Tells a user which of a request's words mean nothing on this site. */
public final class IgnoredWords {
    private IgnoredWords() {}

    /** Empty if there are none. */
    public static Optional<String> warning(List<Labels.Foreign> words) {
        return words.isEmpty() ? Optional.empty() : Optional.of("ignored on this site: " + Remarks.ofIgnored(words));
    }
}
