package symq.model.agenda;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;

/**
 * Where a recurring job stands.
 *
 * @param template the job that holds the expression, and never runs itself
 * @param next the firing that is due next
 * @param timezone the site's when {@code next} was worked out
 * @param fired the latest firing that was made or skipped
 * @param latest the job of the latest firing that was made
 * @param skipped why {@code fired} was skipped, if it was
 */
public record Series(
        JobId template,
        Instant next,
        @Nullable String timezone,
        @Nullable Instant fired,
        @Nullable JobId latest,
        Firing.@Nullable Skipped skipped) {}
