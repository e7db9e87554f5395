/**
 * One HTML page about a period's jobs, with no script and no outside resource.
 *
 * <p>{@link symq.accounting.report.ReportPage} reads each run once and keeps sums, so the page has a bounded size whatever the
 * number of jobs, users and hosts. It does no I/O and reads no clock. Every name goes through {@code PageText.text}.
 */
@NullMarked
package symq.accounting.report;

import org.jspecify.annotations.NullMarked;
