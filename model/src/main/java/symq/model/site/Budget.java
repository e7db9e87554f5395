package symq.model.site;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import symq.model.resource.Amounts;

/**
 * A {@code [[budget]]} table.
 *
 * @param hours by the name of the resource, and for one that is a size in gigabyte-hours; the others are not limited
 */
public record Budget(Account account, Map<String, Double> hours) {
    public Budget {
        hours = Amounts.inOrder(hours);
    }

    /** Pays for the jobs that name no project with a budget. */
    public static final String DEFAULT_PROJECT = "_pbs_project_default";

    /** Whose use is added up, and over what time. */
    public record Account(Kind kind, String name, Period per) {}

    public enum Kind {
        USER,
        GROUP,
        PROJECT
    }

    /** Begins at midnight: a week on Monday, a month on the first. */
    public enum Period {
        DAY(ChronoUnit.DAYS),
        WEEK(ChronoUnit.WEEKS),
        MONTH(ChronoUnit.MONTHS);

        private final ChronoUnit unit;

        Period(ChronoUnit unit) {
            this.unit = unit;
        }

        public Instant start(Instant within, ZoneId zone) {
            return firstDay(within, zone).atStartOfDay(zone).toInstant();
        }

        public Instant end(Instant within, ZoneId zone) {
            return firstDay(within, zone).plus(1, unit).atStartOfDay(zone).toInstant();
        }

        private LocalDate firstDay(Instant within, ZoneId zone) {
            LocalDate day = LocalDate.ofInstant(within, zone);
            return switch (this) {
                case DAY -> day;
                case WEEK -> day.with(DayOfWeek.MONDAY);
                case MONTH -> day.withDayOfMonth(1);
            };
        }
    }
}
