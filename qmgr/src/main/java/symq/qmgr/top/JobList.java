package symq.qmgr.top;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.cli.status.job.JobFacts;
import symq.cli.wording.PreemptionWords;
import symq.model.JobId;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.resource.Slice;

/** The table of jobs. */
final class JobList {
    private static final int WIDE = 110;
    private static final int ROOMY = 80;
    private static final int NARROW = 60;
    private static final int MOST_PLACES = 20;

    private JobList() {}

    /** A heading and a row for each job. */
    static List<Line> lines(Scene scene, Canvas canvas, Instant now, List<Job> jobs, @Nullable JobId selected) {
        boolean wide = canvas.columns() >= WIDE;
        var columns = new ArrayList<Column>();
        columns.add(Column.of("JOB", true, 20, jobs, job -> job.id().toString()));
        columns.add(Column.of("S", false, 1, jobs, scene.descriptions()::letter));
        columns.add(
                Column.of("NAME", false, wide ? 24 : 12, jobs, job -> job.spec().name()));
        if (canvas.columns() >= NARROW) {
            columns.add(Column.of(
                    "USER", false, wide ? 12 : 8, jobs, job -> job.owner().name()));
            if (wide) {
                columns.add(Column.of("QUEUE", false, 12, jobs, JobFacts::queue));
            }
            columns.add(Column.of(
                    "CPUS",
                    true,
                    7,
                    jobs,
                    job -> Long.toString(job.spec().resources().processors())));
            if (!scene.gpus().cards().isEmpty()) {
                columns.add(Column.of("GPUS", true, 6, jobs, GpuScene::gpusOf));
            }
            if (canvas.columns() >= ROOMY && scene.gpus().anyReadings()) {
                columns.add(Column.of("UTIL", true, 4, jobs, job -> scene.gpus().utilization(job.id())));
            }
            columns.add(Column.of("TIME", true, 8, jobs, job -> age(job, now)));
        }
        Line heading = canvas.line().add("  ");
        columns.forEach(column -> column.draw(heading, column.title(), Style.BOLD));
        var lines = new ArrayList<>(List.of(heading.add(" WHERE, OR WHY NOT", Style.BOLD)));
        for (Job job : jobs) {
            boolean chosen = job.id().equals(selected);
            Style style = chosen ? Style.BAR : Style.PLAIN;
            Line line = canvas.line().add(chosen ? ">" : " ", style);
            if (Scene.isUnderWay(job)) {
                line.add(scene.letter(job.id()), Style.fill(scene.ink(job.id())));
            } else {
                line.add(" ", style);
            }
            columns.forEach(column -> column.draw(line, column.value().apply(job), style));
            Style why = chosen || scene.gpus().idleness(job.id()).isEmpty() ? style : Style.WARNING;
            lines.add(line.add(" " + whereOrWhy(scene, job), why).padTo(chosen ? canvas.columns() : 0, style));
        }
        return lines;
    }

    static String whereOrWhy(Scene scene, Job job) {
        Attempt attempt = job.attempt();
        if (attempt == null || attempt.stranded()) {
            return scene.descriptions().why(job);
        }
        Optional<String> silence = scene.descriptions().silence(job);
        if (silence.isPresent()) {
            return silence.get();
        }
        List<String> fields =
                attempt.slices().stream().map(Slice::field).distinct().toList();
        String making = PreemptionWords.present(job)
                .map(preemption -> new PreemptionWords(JobId::toString).underWay(preemption) + ", ")
                .orElse("");
        return making
                + scene.gpus().idleness(job.id()).map(idle -> idle + ", ").orElse("")
                + (attempt.stop() == null ? "on " : "being stopped on ")
                + (fields.size() > 2 ? fields.size() + " fields: " : "")
                + fields.stream().limit(MOST_PLACES).collect(Collectors.joining(", "))
                + (fields.size() > MOST_PLACES ? ", ..." : "");
    }

    /** How long it has run, or else waited. */
    private static String age(Job job, Instant now) {
        Attempt attempt = job.attempt();
        Duration waited = job.submitted().isAfter(now) ? Duration.ZERO : Duration.between(job.submitted(), now);
        Duration age = attempt == null || attempt.stranded() ? waited : attempt.heldFor(now);
        if (age.toDays() > 0) {
            return age.toDays() + "d" + age.toHoursPart() + "h";
        }
        return age.toHours() + ":" + twoDigits(age.toMinutesPart()) + ":" + twoDigits(age.toSecondsPart());
    }

    private static String twoDigits(int number) {
        return (number < 10 ? "0" : "") + number;
    }

    private record Column(String title, boolean right, int width, Function<Job, String> value) {
        /** As wide as these jobs need, within a limit. */
        static Column of(String title, boolean right, int limit, List<Job> jobs, Function<Job, String> value) {
            int needed = jobs.stream()
                    .map(value)
                    .mapToInt(text -> Glyphs.width(Glyphs.plain(text, true)))
                    .max()
                    .orElse(0);
            return new Column(title, right, Math.clamp(needed, title.length(), limit), value);
        }

        void draw(Line line, String text, Style style) {
            if (right) {
                line.add(" ", style).right(text, width, style);
            } else {
                line.add(" ", style).cell(text, width, style);
            }
        }
    }
}
