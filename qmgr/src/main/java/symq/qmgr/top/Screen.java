package symq.qmgr.top;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.job.Job;

/**
 * One frame.
 *
 * @param view the one asked for, with its cursor and scrolling brought within what there is
 * @param jobs those that pass the filter
 * @param pageRows how far Page Down goes
 */
record Screen(List<Line> lines, View view, List<Job> jobs, int pageRows) {
    private static final int LEAST_COLUMNS = 30;
    private static final int LEAST_ROWS = 10;
    private static final int REASON_ROWS = 2;
    private static final int PRINTED_MAP_ROWS = 40;
    private static final int PRINTED_CARDS = 64;
    private static final int ROWS_PER_RESOURCE_ROW = 12;
    private static final int MORE_COLUMNS = "   +999 more".length();

    private static final String HELP = """
            Up Down, k j     select a job, or scroll
            PgUp PgDn Space  a page at a time; Home End, g G: the first and the last
            Enter, i         inspect the job: why it waits, and all of qstat -f
            h  r  d          hold, release, delete it (d asks first)
            /  w             filter by id, name, user or queue; only jobs that wait
            Tab, m           the map alone, with every processor
            c                the cards: what each GPU does, and for whom
            Esc              go back, or clear the filter
            q, Ctrl-C        leave; Ctrl-Z suspends, Ctrl-L redraws

            A-Z a-z  a processor or GPU in use, by the job with that letter and colour
            -        idle, in a field that a job has taken whole
            ·        free       =  reserved       /  offline       !  down
            A+       a GPU with more jobs    ~  held but idle    ?  used outside the queue

            On a large site a cell is one or more fields: a bar or a digit (in tenths,
            # for full) shows their load, and @ is where the selected job is.

            S: R running, S suspended, E exiting, Q queued, H held, W not due, B array begun
            TIME is how long the job has run, or else waited.""";

    static Screen draw(Scene scene, View view, Canvas canvas, Instant now) {
        List<Job> jobs = view.filter().apply(scene.jobs());
        if (canvas.columns() < LEAST_COLUMNS || canvas.rows() < LEAST_ROWS) {
            // With no jobs in sight, no key can act on one.
            Line plea = canvas.line().add("needs %dx%d; q leaves".formatted(LEAST_COLUMNS, LEAST_ROWS));
            return new Screen(List.of(plea), view.asking(View.Prompt.NONE), List.of(), 1);
        }
        List<Line> lines = heading(scene, canvas, now);
        lines.addAll(resources(scene, canvas, canvas.rows() / ROWS_PER_RESOURCE_ROW));
        int room = canvas.rows() - lines.size() - 1;
        View settled = settle(view, jobs);
        Screen body = settled.page() == View.Page.JOBS
                ? overall(scene, settled, jobs, canvas, room, now)
                : page(scene, settled, jobs, canvas, room);
        lines.addAll(body.lines());
        while (lines.size() < canvas.rows() - 1) {
            lines.add(canvas.line());
        }
        lines.add(footer(body, canvas, !scene.gpus().cards().isEmpty()));
        return new Screen(lines, body.view(), jobs, body.pageRows());
    }

    /** For a pipe: every job, and no cursor. */
    static List<Line> printed(Scene scene, Canvas canvas, Instant now) {
        List<Line> lines = heading(scene, canvas, now);
        lines.addAll(resources(scene, canvas, Integer.MAX_VALUE));
        lines.add(canvas.line());
        FieldMap map = FieldMap.fitting(scene, canvas, PRINTED_MAP_ROWS);
        lines.addAll(map.rows() == 0 ? map(scene, canvas, 1, null) : map.lines(0, map.rows(), null));
        if (scene.gpus().anyReadings() && scene.gpus().cards().size() <= PRINTED_CARDS) {
            lines.add(canvas.line());
            lines.addAll(scene.gpus().table(canvas));
        }
        if (!scene.jobs().isEmpty()) {
            lines.add(canvas.line());
            lines.addAll(JobList.lines(scene, canvas, now, scene.jobs(), null));
        }
        return lines;
    }

    /** The job that keys act on. */
    Optional<Job> selected() {
        return jobs.isEmpty()
                ? Optional.empty()
                : Optional.of(jobs.get(view.cursor().row()));
    }

    /** Finds the cursor's job again. If it has gone, nothing that was meant for it passes to its neighbour. */
    private static View settle(View view, List<Job> jobs) {
        View.Cursor cursor = view.cursor();
        int found = IntStream.range(0, jobs.size())
                .filter(row -> jobs.get(row).id().equals(cursor.job()))
                .findFirst()
                .orElse(-1);
        int row = found >= 0 ? found : Math.max(0, Math.min(cursor.row(), jobs.size() - 1));
        View moved =
                view.at(new View.Cursor(jobs.isEmpty() ? null : jobs.get(row).id(), row, cursor.top()));
        if (found < 0 && (view.page() == View.Page.DETAILS || view.prompt() == View.Prompt.DELETE)) {
            return moved.on(View.Page.JOBS, 0)
                    .asking(View.Prompt.NONE)
                    .noting("job " + cursor.job() + " has left the list");
        }
        return moved;
    }

    private static List<Line> heading(Scene scene, Canvas canvas, Instant now) {
        String clock = DateTimeFormatter.ofPattern(" HH:mm:ss ", Locale.US).format(now.atZone(scene.zone()));
        Line title = canvas.line()
                .cell(
                        " " + scene.state().site().name() + "  " + scene.mode(),
                        canvas.columns() - clock.length(),
                        Style.BAR)
                .add(clock, Style.BAR);
        var lines = new ArrayList<>(List.of(title, canvas.line()));
        for (String phrase : scene.totals()) {
            if (lines.size() == 2
                    && lines.getLast().width() > 0
                    && phrase.length() + 3 > lines.getLast().room()) {
                lines.add(canvas.line());
            }
            lines.getLast().add((lines.getLast().width() == 0 ? " " : "   ") + phrase);
        }
        return lines;
    }

    /** The resources of the whole site, in at most so many rows. */
    private static List<Line> resources(Scene scene, Canvas canvas, int rows) {
        var lines = new ArrayList<Line>();
        List<String> phrases = rows == 0 ? List.of() : scene.resources();
        for (int at = 0; at < phrases.size(); at++) {
            String phrase = phrases.get(at);
            int spare = lines.size() == rows && at < phrases.size() - 1 ? MORE_COLUMNS : 0;
            if (!lines.isEmpty()
                    && phrase.length() + 3 + spare <= lines.getLast().room()) {
                lines.getLast().add("   " + phrase);
            } else if (lines.size() < rows) {
                lines.add(canvas.line().add(" " + phrase));
            } else {
                lines.getLast().add("   +" + (phrases.size() - at) + " more", Style.FAINT);
                break;
            }
        }
        return lines;
    }

    /** The map, the jobs, and the selected job's reason in full. */
    private static Screen overall(Scene scene, View view, List<Job> jobs, Canvas canvas, int room, Instant now) {
        View.Cursor cursor = view.cursor();
        boolean roomy = room >= 14;
        var lines = new ArrayList<Line>();
        if (roomy) {
            lines.add(canvas.line());
        }
        lines.addAll(map(scene, canvas, Math.max(2, room * 9 / 20), cursor.job()));
        if (roomy) {
            lines.add(canvas.line());
        }
        int reasonRows = roomy ? REASON_ROWS : 0;
        int rows = room - lines.size() - 1 - reasonRows;
        int top = Math.clamp(cursor.top(), cursor.row() - rows + 1, cursor.row());
        top = Math.clamp(top, 0, Math.max(0, jobs.size() - rows));
        if (jobs.isEmpty()) {
            lines.add(canvas.line()
                    .add(scene.jobs().isEmpty() ? " no jobs" : " no job matches; Esc shows all", Style.FAINT));
        } else {
            lines.addAll(JobList.lines(
                    scene, canvas, now, jobs.subList(top, Math.min(jobs.size(), top + rows)), cursor.job()));
            Job job = jobs.get(cursor.row());
            List<String> reason =
                    canvas.wrap(job.id() + ": " + JobList.whereOrWhy(scene, job), canvas.columns() - 1).stream()
                            .limit(reasonRows)
                            .toList();
            while (lines.size() < room - reason.size()) {
                lines.add(canvas.line());
            }
            reason.forEach(text -> lines.add(canvas.line().add(" " + text, Style.BOLD)));
        }
        return new Screen(lines, view.at(new View.Cursor(cursor.job(), cursor.row(), top)), jobs, rows);
    }

    private static List<Line> map(Scene scene, Canvas canvas, int rows, @Nullable JobId selected) {
        if (scene.tiles().isEmpty()) {
            return List.of(canvas.line().add(" no hosts yet; run symq start", Style.FAINT));
        }
        FieldMap map = FieldMap.fitting(scene, canvas, rows);
        return map.rows() <= rows ? map.lines(0, rows, selected) : Overview.lines(scene, canvas, rows, selected);
    }

    private static Screen page(Scene scene, View view, List<Job> jobs, Canvas canvas, int room) {
        JobId selected = view.cursor().job();
        if (view.page() == View.Page.MAP) {
            FieldMap map = FieldMap.fitting(scene, canvas, room);
            int wanted = view.scroll() != Keys.AT_SELECTED
                    ? view.scroll()
                    : selected == null ? 0 : map.rowOf(selected) - room / 2;
            int first = Math.clamp(wanted, 0, Math.max(0, map.rows() - room));
            return new Screen(map.lines(first, room, selected), view.on(view.page(), first), jobs, room);
        }
        var lines = new ArrayList<>(List.of(canvas.line()));
        if (view.page() == View.Page.HELP) {
            HELP.replace("·", FieldMap.glyph(Tile.Use.FREE, canvas.capabilities()))
                    .lines()
                    .flatMap(text -> canvas.wrap(text, canvas.columns()).stream())
                    .forEach(text -> lines.add(canvas.line().add(text)));
        } else if (view.page() == View.Page.GPUS) {
            lines.addAll(scene.gpus().table(canvas));
        } else {
            lines.addAll(details(scene, jobs.get(view.cursor().row()), canvas));
        }
        int first = Math.clamp(view.scroll(), 0, Math.max(0, lines.size() - room));
        return new Screen(
                lines.subList(first, Math.min(lines.size(), first + room)), view.on(view.page(), first), jobs, room);
    }

    private static List<Line> details(Scene scene, Job job, Canvas canvas) {
        var lines = new ArrayList<>(List.of(
                canvas.line().add(" Job " + job.id().on(scene.state().site().name()), Style.BOLD)));
        int nameWidth = Math.min(27, canvas.columns() / 2);
        scene.descriptions().details(job).forEach((name, value) -> {
            String label = " " + name;
            for (String text : canvas.wrap(value, canvas.columns() - nameWidth - 1)) {
                lines.add(canvas.line().cell(label, nameWidth, Style.FAINT).add(" " + text));
                label = "";
            }
        });
        return lines;
    }

    private static Line footer(Screen body, Canvas canvas, boolean hasGpus) {
        View view = body.view();
        View.Filter filter = view.filter();
        String text = switch (view.prompt()) {
            case FILTER -> "filter: " + filter.text() + "_";
            case DELETE ->
                body.selected()
                        .map(job -> "delete %s %s? y/n  (%s, of %s)"
                                .formatted(
                                        job.id().isArray() ? "all of array" : "job",
                                        job.id(),
                                        job.spec().name(),
                                        job.owner().name()))
                        .orElse("");
            case NONE ->
                !view.note().isEmpty()
                        ? view.note()
                        : switch (view.page()) {
                            case JOBS ->
                                filter.equals(View.START.filter())
                                        ? "? help  q quit  Enter inspect  h hold  r release  d delete  Tab map"
                                                + (hasGpus ? "  c GPUs" : "")
                                        : "Esc shows all; only " + (filter.waitingOnly() ? "waiting " : "") + "jobs"
                                                + (filter.text().isEmpty() ? "" : " with \"" + filter.text() + "\"");
                            case DETAILS -> "Esc back  Up Down scroll  h hold  r release  d delete";
                            case MAP, GPUS, HELP -> "Esc back  Up Down PgUp PgDn scroll";
                        };
        };
        String place = view.page() != View.Page.JOBS
                        || body.jobs().isEmpty()
                        || !view.note().isEmpty()
                ? ""
                : " " + (view.cursor().row() + 1) + "/" + body.jobs().size();
        return canvas.line()
                .cell(" " + text, canvas.columns() - place.length(), Style.BAR)
                .add(place, Style.BAR);
    }
}
