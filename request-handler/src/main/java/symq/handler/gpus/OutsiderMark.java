package symq.handler.gpus;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.site.Hardware;

/** Whether one card counts as an outsider's. Each change is an entry in the ledger, so it is quick to come and slow to go. */
final class OutsiderMark {
    /** From the first look that finds the card free. It doubles each time that an outsider is back within {@link #SETTLED}. */
    static final Duration FREE_FOR = Duration.ofSeconds(5);

    static final Duration LONGEST_FREE_FOR = Duration.ofSeconds(80);
    static final Duration SETTLED = Duration.ofMinutes(2);

    /** How long the mark names an outsider that has gone, while others follow it. */
    static final Duration RENAME_AFTER = Duration.ofMinutes(1);

    private Hardware.@Nullable Outsider named;
    private Duration namedSeenAt = Duration.ZERO;
    private @Nullable Duration freeSince;
    private @Nullable Duration clearedAt;
    private Duration patience = FREE_FOR;

    Hardware.@Nullable Outsider named() {
        return named;
    }

    /** @param present the largest first */
    void see(Duration at, List<Hardware.Outsider> present) {
        if (present.isEmpty()) {
            freeSince = requireNonNullElse(freeSince, at);
            if (named != null && at.minus(freeSince).compareTo(patience) >= 0) {
                named = null;
                clearedAt = at;
            }
            return;
        }
        freeSince = null;
        if (named == null) {
            boolean backSoon = clearedAt != null && at.minus(clearedAt).compareTo(SETTLED) < 0;
            patience = backSoon ? Collections.min(List.of(patience.multipliedBy(2), LONGEST_FREE_FOR)) : FREE_FOR;
        }
        if (named == null || (!present.contains(named) && mayRename(named, present.getFirst(), at))) {
            named = present.getFirst();
        }
        if (present.contains(named)) {
            namedSeenAt = at;
        }
    }

    /** The wrong user is not blamed for long. */
    private boolean mayRename(Hardware.Outsider old, Hardware.Outsider next, Duration at) {
        boolean otherUser = next.user() != null && !next.user().equals(old.user());
        return at.minus(namedSeenAt).compareTo(otherUser ? FREE_FOR : RENAME_AFTER) >= 0;
    }
}
