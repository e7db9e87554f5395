package symq.model.site;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@code [[calendar]]} table, as written. A null or an empty list matches everything, and excepts nothing. */
public record CalendarRule(
        String mode,
        @Nullable String cron,
        @Nullable String days,
        @Nullable String hours,
        List<String> dates,
        List<String> except,
        List<String> users,
        List<String> groups) {}
