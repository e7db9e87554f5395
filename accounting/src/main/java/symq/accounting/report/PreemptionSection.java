package symq.accounting.report;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.stream.Collectors;
import symq.accounting.Preemptions;
import symq.model.text.Names;

/** Who made way for whom in a period, and what work that cost. A run's work is lost, all of it, when the run ends. */
final class PreemptionSection {
    private static final int MOST_ROWS = 20;
    private static final int MOST_IN_A_TIP = 5;

    /** @param work processor time, in milliseconds */
    private record Entry(ChartedRun run, String madeWayFor, long at, String how, double work) {}

    private static final Comparator<Entry> BY_WORK = Comparator.comparingDouble(Entry::work)
            .thenComparing(Entry::at, Comparator.reverseOrder())
            .thenComparing(entry -> entry.run().job(), Comparator.reverseOrder());

    private static final class Work {
        long runs;
        double processorTime;
        double gpuTime;
    }

    private final Span period;
    private final Work lost = new Work();
    private final Work warned = new Work();
    private final PriorityQueue<Entry> costliest = new PriorityQueue<>(BY_WORK);
    private long suspensions;

    PreemptionSection(Span period) {
        this.period = period;
    }

    void add(ChartedRun run) {
        Preemptions.Requeue requeue = run.preemptions().requeue();
        if (requeue != null && period.has(run.end())) {
            double work = (double) requeue.ran() * run.processors();
            Work sum = requeue.warned() ? warned : lost;
            sum.runs++;
            sum.processorTime += work;
            sum.gpuTime += (double) requeue.ran() * run.gpus().count();
            keep(new Entry(
                    run,
                    requeue.madeWayFor(),
                    run.end(),
                    requeue.warned() ? "warned, and queued again" : "queued again",
                    work));
        }
        for (Preemptions.Suspension each : run.preemptions().suspensions()) {
            if (period.has(each.from())) {
                suspensions++;
                long length = Math.max(0, Objects.requireNonNullElse(each.to(), run.end()) - each.from());
                keep(new Entry(
                        run, each.madeWayFor(), each.from(), "suspended for " + PageText.length((double) length), 0));
            }
        }
    }

    private void keep(Entry entry) {
        costliest.add(entry);
        if (costliest.size() > MOST_ROWS) {
            costliest.remove();
        }
    }

    long count() {
        return lost.runs + warned.runs + suspensions;
    }

    /** Plain sentences, which need no escaping. */
    String summary(PageText.Unit unit, double allProcessorTime) {
        var sentences = new ArrayList<String>();
        if (lost.runs > 0) {
            sentences.add("%s ended with no warning signal, and lost %s."
                    .formatted(PageText.count(lost.runs, "run"), text(lost, unit, allProcessorTime)));
        }
        if (warned.runs > 0) {
            sentences.add("%s ended after a warning signal, and may have saved %s."
                    .formatted(PageText.count(warned.runs, "run"), text(warned, unit, allProcessorTime)));
        }
        if (suspensions > 0) {
            sentences.add(PageText.count(suspensions, "suspension") + " lost no work.");
        }
        if (count() > MOST_ROWS) {
            sentences.add("The table has the " + MOST_ROWS + " with the most work at stake.");
        }
        return String.join(" ", sentences);
    }

    private static String text(Work work, PageText.Unit unit, double all) {
        return "%s processor-%s (%s of the period's)%s"
                .formatted(
                        unit.of(work.processorTime),
                        unit.name(),
                        PageText.percent(work.processorTime, all),
                        work.gpuTime == 0 ? "" : " and " + unit.of(work.gpuTime) + " GPU-" + unit.name());
    }

    String table(PageText.Unit unit, ZoneId zone) {
        return Tables.table(
                "preemptions",
                List.of("Job", "User", "Made way for", "How", "When", "Processor-" + unit.name()),
                costliest.stream()
                        .sorted(BY_WORK.reversed())
                        .map(entry -> List.of(
                                Tables.name(
                                        (entry.run().job() + " " + entry.run().name()).strip()),
                                Tables.name(entry.run().payer().user()),
                                Tables.name(entry.madeWayFor()),
                                entry.how(),
                                PageText.time(entry.at(), period, zone),
                                unit.of(entry.work())))
                        .toList());
    }

    /** More lines for a block's tip, each after a line break. */
    static String tip(ChartedRun run) {
        Preemptions its = run.preemptions();
        var lines = new ArrayList<String>();
        if (!its.displaced().isEmpty()) {
            lines.add("way was made for it by " + Names.some(its.displaced(), MOST_IN_A_TIP));
        }
        if (!its.suspensions().isEmpty()) {
            lines.add("suspended to make way for "
                    + Names.some(
                            its.suspensions().stream()
                                    .map(Preemptions.Suspension::madeWayFor)
                                    .distinct()
                                    .toList(),
                            MOST_IN_A_TIP));
        }
        if (its.requeue() != null) {
            lines.add("queued again to make way for " + its.requeue().madeWayFor());
        }
        return lines.stream().map(line -> "\n" + PageText.text(line)).collect(Collectors.joining());
    }
}
