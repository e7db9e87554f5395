package symq.planner.scheduling;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import symq.planner.rules.Wait;

/**
 * Why a job is waiting, and when it should start.
 *
 * @param start by predicted run times; null if nothing that is known will let it
 */
public record WaitForecast(Wait why, @Nullable Instant start) {}
