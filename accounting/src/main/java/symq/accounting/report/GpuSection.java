package symq.accounting.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.stream.Collectors;
import symq.accounting.GpuTime;
import symq.accounting.RunGpus;
import symq.accounting.gpus.GpuStatus;

/** Who held GPUs in a period, and what they did with them. A run's readings are spread evenly over its length. */
final class GpuSection {
    private static final int MOST_USERS = 15;
    private static final int MOST_IDLE_RUNS = 10;
    private static final double GB = 1L << 30;

    private static final class Account {
        final LoadSeries load;
        double held;
        GpuTime time = GpuTime.NONE;
        long peakBytes;

        Account(Span period) {
            load = new LoadSeries(period, ReportTotals.STEPS);
        }

        void add(double heldMillis, GpuTime more, long peak) {
            held += heldMillis;
            time = time.plus(more);
            peakBytes = Math.max(peakBytes, peak);
        }
    }

    private record IdleRun(ChartedRun run, GpuTime time) {}

    private static final Comparator<IdleRun> BY_IDLENESS = Comparator.comparingDouble(
                    (IdleRun each) -> each.time().idle())
            .thenComparing(each -> each.run().job(), Comparator.reverseOrder());

    private final ReportInput subject;
    private final Span period;
    private final Account all;
    private final Map<String, Account> users = new TreeMap<>();
    private final PriorityQueue<IdleRun> idlest = new PriorityQueue<>(BY_IDLENESS);

    GpuSection(ReportInput subject) {
        this.subject = subject;
        period = subject.period();
        all = new Account(period);
    }

    void add(ChartedRun run) {
        RunGpus gpus = run.gpus();
        if (gpus.count() == 0 || !ReportTotals.ranIn(period, run)) {
            return;
        }
        long within = run.ranWithin(period);
        GpuTime time = gpus.time(run.ran()).times((double) within / Math.max(1, run.ran()));
        for (Account account : List.of(all, users.computeIfAbsent(run.payer().user(), _ -> new Account(period)))) {
            run.stretches().forEach(stretch -> account.load.add(stretch.from(), stretch.to(), gpus.count()));
            account.add(within * gpus.count(), time, gpus.use().peakBytes());
        }
        if (time.isMostlyIdle() && run.gpus().use().idle().compareTo(GpuStatus.IDLE_AFTER) >= 0) {
            idlest.add(new IdleRun(run, time));
            if (idlest.size() > MOST_IDLE_RUNS) {
                idlest.remove();
            }
        }
    }

    boolean isEmpty() {
        return all.held == 0;
    }

    GpuTime time() {
        return all.time;
    }

    /** What the site's GPUs are counted in. */
    String noun() {
        return subject.fields().stream()
                        .anyMatch(field -> field.totalGpuSlots() > field.gpus().size())
                ? "GPU slot"
                : "GPU";
    }

    String chart(Palette palette) {
        return AreaChart.html(
                subject,
                "GPUs held over time, by user",
                160,
                subject.capacity().gpus(),
                palette.layers(
                        all.load,
                        users.entrySet().stream()
                                .collect(Collectors.toMap(Map.Entry::getKey, user -> user.getValue().load))));
    }

    String tables(PageText.Unit unit, Palette palette) {
        return "<h3>By user</h3>" + byUser(unit, palette)
                + (idlest.isEmpty() ? "" : "<h3>Jobs that left their GPUs idle most of the time</h3>" + idleRuns(unit));
    }

    private String byUser(PageText.Unit unit, Palette palette) {
        List<Map.Entry<String, Account>> ranked = users.entrySet().stream()
                .sorted(Comparator.comparingDouble(user -> -user.getValue().held))
                .toList();
        double most = ranked.getFirst().getValue().held;
        var rows = new ArrayList<List<String>>();
        var rest = new Account(period);
        for (Map.Entry<String, Account> user : ranked) {
            Account account = user.getValue();
            if (rows.size() < MOST_USERS) {
                rows.add(row(
                        Tables.name(user.getKey()),
                        Tables.bar(palette.styleOf(user.getKey()), account.held / most),
                        account,
                        unit));
            } else {
                rest.add(account.held, account.time, account.peakBytes);
            }
        }
        if (ranked.size() > MOST_USERS) {
            rows.add(row("<em>" + PageText.count(ranked.size() - MOST_USERS, "other") + "</em>", "", rest, unit));
        }
        return Tables.table(
                "bars usage",
                List.of("User", "", "GPU-" + unit.name(), "Utilisation", "Idle GPU-" + unit.name(), "Peak memory"),
                rows);
    }

    private static List<String> row(String name, String bar, Account account, PageText.Unit unit) {
        GpuTime time = account.time;
        return List.of(
                name,
                bar,
                unit.of(account.held),
                PageText.percent(time.busy(), time.watched()),
                time.watched() > 0 ? unit.of(time.idle()) : "–",
                size(account.peakBytes));
    }

    private String idleRuns(PageText.Unit unit) {
        return Tables.table(
                "jobs",
                List.of("Job", "", "User", "Idle GPU-" + unit.name(), "Of its time", "GPUs", "Peak memory", "Ran"),
                idlest.stream()
                        .sorted(BY_IDLENESS.reversed())
                        .map(each -> idleRow(each.run(), each.time(), unit))
                        .toList());
    }

    private static List<String> idleRow(ChartedRun run, GpuTime time, PageText.Unit unit) {
        return List.of(
                Tables.name(run.job()),
                run.name().isEmpty() ? "" : Tables.name(run.name()),
                Tables.name(run.payer().user()),
                unit.of(time.idle()),
                PageText.percent(time.idle(), time.watched()),
                PageText.coordinate(run.gpus().count()),
                size(run.gpus().use().peakBytes()),
                Tables.ran(run));
    }

    private static String size(long bytes) {
        return bytes == 0 ? "–" : PageText.number(bytes / GB) + " GB";
    }
}
