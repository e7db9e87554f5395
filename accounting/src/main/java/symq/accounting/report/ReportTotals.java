package symq.accounting.report;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SortedMap;
import java.util.TreeMap;

/** What a period's runs add up to. Only time within the period counts, and only the waits that ended in it. */
final class ReportTotals {
    static final int STEPS = 240;
    private static final int LARGEST = 10;
    /** The widest job of each class but the last. */
    static final List<Integer> WIDTHS = List.of(1, 4, 16, 64, 256, 1024);

    /** Processor and GPU time are in milliseconds. */
    static final class Account {
        final String name;
        final WaitTimes waits = new WaitTimes();
        long runs;
        double processorTime;
        double gpuTime;

        Account(String name) {
            this.name = name;
        }
    }

    final Account all = new Account("");
    final Map<String, Account> users = new HashMap<>();
    final Map<String, Account> groups = new HashMap<>();
    final Map<String, Account> queues = new HashMap<>();
    final Map<ChartedRun.End, Long> ends = new EnumMap<>(ChartedRun.End.class);
    final Map<String, LoadSeries> loadByUser = new HashMap<>();
    final SortedMap<Integer, WaitTimes> waitsByWidth = new TreeMap<>();
    final Map<String, LoadSeries> loadByResource = new TreeMap<>();
    final LoadSeries load;
    final LoadSeries queued;

    private final Span period;
    private final Comparator<ChartedRun> bySize;
    private final PriorityQueue<ChartedRun> largest;

    ReportTotals(Span period) {
        this.period = period;
        load = new LoadSeries(period, STEPS);
        queued = new LoadSeries(period, STEPS);
        bySize = Comparator.comparingDouble(this::processorTime)
                .thenComparing(ChartedRun::job, Comparator.reverseOrder());
        largest = new PriorityQueue<>(bySize);
    }

    static boolean ranIn(Span period, ChartedRun run) {
        return run.how() != ChartedRun.End.UNSTARTED
                && (period.has(run.start()) || period.overlap(run.start(), run.end()) > 0);
    }

    /** The heaviest first. */
    static List<Account> ranked(Map<String, Account> accounts) {
        return accounts.values().stream()
                .sorted(Comparator.comparingDouble((Account account) -> -account.processorTime)
                        .thenComparing(account -> account.name))
                .toList();
    }

    void add(ChartedRun run) {
        queued.add(run.ready(), run.start(), 1);
        if (!ranIn(period, run)) {
            return;
        }
        charge(all, run);
        charge(users.computeIfAbsent(run.payer().user(), Account::new), run);
        charge(groups.computeIfAbsent(run.payer().group(), Account::new), run);
        charge(queues.computeIfAbsent(run.payer().queue(), Account::new), run);
        ends.merge(run.how(), 1L, Long::sum);
        run.stretches().forEach(stretch -> addLoad(run, stretch.from(), stretch.to()));
        if (period.has(run.start())) {
            int width = 0;
            while (width < WIDTHS.size() && run.processors() > WIDTHS.get(width)) {
                width++;
            }
            waitsByWidth.computeIfAbsent(width, _ -> new WaitTimes()).add(run.waited());
        }
        largest.add(run);
        if (largest.size() > LARGEST) {
            largest.remove();
        }
    }

    private void addLoad(ChartedRun run, long from, long to) {
        load.add(from, to, (double) run.processors());
        run.amounts()
                .declared()
                .forEach((resource, amount) -> loadByResource
                        .computeIfAbsent(resource, _ -> new LoadSeries(period, STEPS))
                        .add(from, to, (double) amount));
        loadByUser
                .computeIfAbsent(run.payer().user(), _ -> new LoadSeries(period, STEPS))
                .add(from, to, (double) run.processors());
    }

    List<ChartedRun> largest() {
        return largest.stream().sorted(bySize.reversed()).toList();
    }

    double processorTime(ChartedRun run) {
        return (double) run.ranWithin(period) * run.processors();
    }

    private void charge(Account account, ChartedRun run) {
        account.runs++;
        account.processorTime += processorTime(run);
        account.gpuTime += (double) run.ranWithin(period) * run.gpus().count();
        if (period.has(run.start())) {
            account.waits.add(run.waited());
        }
    }
}
