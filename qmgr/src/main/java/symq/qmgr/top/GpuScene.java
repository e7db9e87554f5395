package symq.qmgr.top;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import symq.accounting.gpus.GpuStatus;
import symq.cli.status.gpus.GpuTable;
import symq.cli.wording.GpuUseWords;
import symq.model.JobId;
import symq.model.job.Job;
import symq.model.resource.Slice;
import symq.model.site.Field;

/**
 * The site's GPUs at one moment, arranged for drawing.
 *
 * @param byField each field's, by its name
 * @param byJob those on which each job has a place
 */
record GpuScene(List<GpuStatus> cards, Map<String, List<GpuStatus>> byField, Map<JobId, List<GpuStatus>> byJob) {
    static GpuScene of(List<GpuStatus> cards) {
        var byJob = new HashMap<JobId, List<GpuStatus>>();
        for (GpuStatus card : cards) {
            card.holders()
                    .forEach(holder -> byJob.computeIfAbsent(holder.job().id(), _ -> new ArrayList<>())
                            .add(card));
        }
        return new GpuScene(
                cards,
                cards.stream()
                        .collect(Collectors.groupingBy(card -> card.field().name())),
                byJob);
    }

    List<GpuStatus> in(Field field) {
        return byField.getOrDefault(field.name(), List.of());
    }

    boolean anyReadings() {
        return cards.stream().anyMatch(card -> card.utilization() != null);
    }

    /** What follows the count in the heading, such as {@code (1 idle, 1 foreign)}; empty if all is well. */
    String remarks() {
        var text = new StringJoiner(", ", " (", ")").setEmptyValue("");
        count(text, "idle", card -> card.idleFor().isPresent());
        count(text, "foreign", card -> card.condition() == GpuStatus.Condition.FOREIGN);
        count(text, "drained", card -> card.drainedBy() != null);
        count(text, "failed", card -> card.gpu().fault() != null);
        return text.toString();
    }

    private void count(StringJoiner text, String word, Predicate<GpuStatus> test) {
        long count = cards.stream().filter(test).count();
        if (count > 0) {
            text.add(count + " " + word);
        }
    }

    /** Those that it holds, with a share as a fraction, or else asks for. */
    static String gpusOf(Job job) {
        double gpus = Scene.isUnderWay(job)
                ? Slice.gpusIn(requireNonNull(job.attempt()).slices())
                : (double) job.spec().resources().gpus();
        return gpus == 0 ? "" : GpuUseWords.count(gpus);
    }

    /** The mean of its own on its cards now; empty if none can be read. */
    String utilization(JobId job) {
        OptionalDouble mean = cardsOf(job).stream()
                .flatMap(card -> card.holders().stream())
                .filter(holder -> holder.job().id().equals(job))
                .flatMap(holder -> holder.utilization().stream())
                .mapToInt(Integer::intValue)
                .average();
        return mean.isPresent() ? Math.round(mean.getAsDouble()) + "%" : "";
    }

    /** As in {@code GPU idle 12m} or {@code 3 of 4 GPUs idle 2h05m}. */
    Optional<String> idleness(JobId job) {
        int all = cardsOf(job).size();
        List<Duration> idle = cardsOf(job).stream()
                .flatMap(card -> idleFor(card, job).stream())
                .toList();
        String which = all == 1 ? "GPU" : idle.size() == all ? "GPUs" : idle.size() + " of " + all + " GPUs";
        return idle.stream().min(Comparator.naturalOrder()).map(least -> which + " idle " + GpuUseWords.length(least));
    }

    /** The table of {@code symq gpus}. */
    List<Line> table(Canvas canvas) {
        if (cards.isEmpty()) {
            return List.of(canvas.line().add(" this site has no GPUs", Style.FAINT));
        }
        var lines = new ArrayList<Line>();
        for (GpuTable.Row row : GpuTable.rows(cards)) {
            lines.add(canvas.line()
                    .add(row.text(), lines.isEmpty() ? Style.BOLD : row.alarming() ? Style.WARNING : Style.PLAIN));
        }
        return lines;
    }

    private List<GpuStatus> cardsOf(JobId job) {
        return byJob.getOrDefault(job, List.of());
    }

    private static Optional<Duration> idleFor(GpuStatus card, JobId job) {
        return card.holders().stream()
                .filter(holder -> holder.job().id().equals(job))
                .findFirst()
                .flatMap(GpuStatus.Holder::idleFor);
    }
}
