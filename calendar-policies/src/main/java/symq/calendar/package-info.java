/**
 * Wall-clock rules: when a {@link symq.calendar.Cron} fires, and which mode a site's {@link symq.calendar.Timetable}
 * gives a user at an instant. Pure. Text that does not parse throws {@link IllegalArgumentException}, whose message says
 * what is wrong and, after a semicolon, how to put it right.
 *
 * <p>Quartz decides which days an expression covers, in UTC, where no day is odd. Times of day, zones and the edges of
 * windows are worked out here: Quartz loses firings when the clocks change, and its calendars find an edge by stepping
 * through time without bound.
 */
@NullMarked
package symq.calendar;

import org.jspecify.annotations.NullMarked;
