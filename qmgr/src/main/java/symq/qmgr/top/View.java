package symq.qmgr.top;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.status.job.JobFacts;
import symq.model.JobId;
import symq.model.job.Job;

/**
 * What the user has chosen to see.
 *
 * @param scroll the first row of a page other than {@link Page#JOBS}
 * @param note the outcome of the last key, until the next
 */
record View(Page page, int scroll, Cursor cursor, Filter filter, Prompt prompt, String note) {
    static final View START = new View(Page.JOBS, 0, new Cursor(null, 0, 0), new Filter("", false), Prompt.NONE, "");

    enum Page {
        JOBS,
        MAP,
        GPUS,
        DETAILS,
        HELP
    }

    enum Prompt {
        NONE,
        FILTER,
        /** Whether to delete the cursor's job, which meanwhile stays the same. */
        DELETE
    }

    /**
     * @param job is followed as the list changes
     * @param row where it was last, for when it has gone
     * @param top the first row on the screen
     */
    record Cursor(@Nullable JobId job, int row, int top) {}

    record Filter(String text, boolean waitingOnly) {
        List<Job> apply(List<Job> jobs) {
            if (text.isEmpty() && !waitingOnly) {
                return jobs;
            }
            String wanted = text.toLowerCase(Locale.ROOT);
            return jobs.stream()
                    .filter(job -> !waitingOnly || !Scene.isUnderWay(job))
                    .filter(job -> Stream.of(
                                    job.id().toString(),
                                    job.spec().name(),
                                    job.owner().name(),
                                    JobFacts.queue(job))
                            .anyMatch(word -> word.toLowerCase(Locale.ROOT).contains(wanted)))
                    .toList();
        }
    }

    View on(Page other, int firstRow) {
        return new View(other, firstRow, cursor, filter, prompt, note);
    }

    View at(Cursor moved) {
        return new View(page, scroll, moved, filter, prompt, note);
    }

    View filtered(Filter by) {
        return new View(page, scroll, cursor, by, prompt, note);
    }

    View asking(Prompt question) {
        return new View(page, scroll, cursor, filter, question, note);
    }

    View noting(String text) {
        return new View(page, scroll, cursor, filter, prompt, text);
    }
}
