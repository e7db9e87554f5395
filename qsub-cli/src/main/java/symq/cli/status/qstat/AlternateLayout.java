package symq.cli.status.qstat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import symq.cli.command.Arguments;
import symq.cli.status.job.Comment;
import symq.cli.status.job.JobFacts;
import symq.cli.status.layout.Dates;
import symq.cli.status.layout.Page;
import symq.cli.wording.ChunkWords;
import symq.model.job.Job;
import symq.model.resource.Resources;
import symq.model.text.OsText;
import symq.model.text.Sizes;
import symq.model.text.Times;

/** {@code qstat -a} and its relatives: what each job asked for. */
record AlternateLayout(JobFacts facts, Dates dates, Arguments arguments) {
    private static final List<Integer> WIDTHS = List.of(15, 8, 8, 10, 6, 3, 3, 6, 5, 1, 5);
    private static final List<Integer> WIDE = List.of(30, 15, 15, 15, 8, 4, 5, 6, 5, 1, 5);
    private static final List<String> UPPER_TITLES = List.of("", "", "", "", "", "", "", "Req'd", "Req'd", "", "Elap");
    private static final List<String> TITLES =
            List.of("Job ID", "Username", "Queue", "Jobname", "SessID", "NDS", "TSK", "Memory", "Time", "S", "Time");
    private static final int LEFT_ALIGNED = 4;
    private static final int MEMORY_WIDTH = 6;
    private static final String MISSING = "--";

    void print(Page page, List<Job> jobs) {
        List<Integer> widths = new ArrayList<>(arguments.has("-w") ? WIDE : WIDTHS);
        widths.set(0, facts.idWidth(jobs, widths.getFirst()));
        page.add("\n" + facts.siteName() + ": ").endLine();
        if (arguments.has("-T")) {
            heading(page, lastAs("Est", Collections.nCopies(TITLES.size(), "")), widths);
        }
        heading(page, arguments.has("-T") ? lastAs("Start", UPPER_TITLES) : UPPER_TITLES, widths);
        heading(page, TITLES, widths);
        heading(page, widths.stream().map("-"::repeat).toList(), widths);
        for (Job job : jobs) {
            List<String> cells = cells(job);
            for (int column = 0; column < cells.size(); column++) {
                if (column < LEFT_ALIGNED) {
                    page.left(cells.get(column), widths.get(column));
                } else {
                    page.whole(cells.get(column), widths.get(column));
                }
            }
            finishRow(page, job);
        }
    }

    private static List<String> lastAs(String last, List<String> titles) {
        return Stream.concat(titles.stream().limit(titles.size() - 1L), Stream.of(last))
                .toList();
    }

    private static void heading(Page page, List<String> titles, List<Integer> widths) {
        for (int column = 0; column < titles.size() - 1; column++) {
            page.left(titles.get(column), widths.get(column));
        }
        page.add(titles.getLast()).endLine();
    }

    private List<String> cells(Job job) {
        Resources resources = job.spec().resources();
        return List.of(
                facts.id(job),
                job.owner().name(),
                JobFacts.queue(job),
                JobFacts.nameAsOneWord(job),
                facts.session(job).map(String::valueOf).orElse(MISSING),
                Long.toString(resources.chunkCount()),
                Long.toString(resources.processors()),
                resources.memoryBytes() == 0 ? MISSING : memory(resources.memoryBytes()),
                Optional.ofNullable(resources.walltime())
                        .map(AlternateLayout::hoursAndMinutes)
                        .orElse(MISSING),
                facts.state(job),
                (arguments.has("-T")
                                ? facts.expectedStart(job).map(start -> dates.soon(start, facts.now()))
                                : facts.usage(job).map(usage -> hoursAndMinutes(usage.walltime())))
                        .orElse(MISSING));
    }

    private void finishRow(Page page, Job job) {
        List<String> notes = new ArrayList<>();
        if (arguments.has("-n")) {
            notes.add(JobFacts.attempt(job)
                    .map(attempt -> ChunkWords.execHost(attempt.slices()))
                    .orElse(MISSING));
        }
        if (arguments.has("-s")) {
            notes.add(OsText.printable(Comment.of(job, facts, dates).orElse(MISSING)));
        }
        if (arguments.has("-1")) {
            page.add(String.join(" ", notes)).endLine();
        } else {
            page.endRow();
            notes.forEach(note -> page.add("   " + note).endLine());
        }
    }

    private static String hoursAndMinutes(Duration length) {
        String full = Times.format(length);
        return full.substring(0, full.lastIndexOf(':'));
    }

    /** Exact if that fits the column; otherwise rounded up to the first unit that does. */
    private static String memory(long bytes) {
        String text = Sizes.format(bytes);
        for (long unit = 1024; text.length() > MEMORY_WIDTH; unit *= 1024) {
            text = Sizes.format(Math.ceilDiv(bytes, unit) * unit);
        }
        return text;
    }
}
