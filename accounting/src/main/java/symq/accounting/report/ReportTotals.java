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
    final LoadSeries gpuLoad;
    final LoadSeries queued;

    private final Span period;
    private final Comparator<ChartedRun> bySize;
    private final PriorityQueue<ChartedRun> largest;

    ReportTotals(Span period) {
        this.period = period;
        load = new LoadSeries(period, STEPS);
        gpuLoad = new LoadSeries(period, STEPS);
        queued = new LoadSeries(period, STEPS);
        bySize = Comparator.comparingDouble(this::processorTime)
                .thenComparing(ChartedRun::job, Comparator.reverseOrder());
        largest = new PriorityQueue<>(bySize);
    }

    static boolean ranIn(Span period, ChartedRun bout) {
        return bout.how() != ChartedRun.End.UNSTARTED
                && (period.has(bout.start()) || period.overlap(bout.start(), bout.end()) > 0);
    }

    /** The heaviest first. */
    static List<Account> ranked(Map<String, Account> accounts) {
        return accounts.values().stream()
                .sorted(Comparator.comparingDouble((Account account) -> -account.processorTime)
                        .thenComparing(account -> account.name))
                .toList();
    }

    void add(ChartedRun bout) {
        queued.add(bout.ready(), bout.start(), 1);
        if (!ranIn(period, bout)) {
            return;
        }
        charge(all, bout);
        charge(users.computeIfAbsent(bout.payer().user(), Account::new), bout);
        charge(groups.computeIfAbsent(bout.payer().group(), Account::new), bout);
        charge(queues.computeIfAbsent(bout.payer().queue(), Account::new), bout);
        ends.merge(bout.how(), 1L, Long::sum);
        load.add(bout.start(), bout.end(), (double) bout.processors());
        gpuLoad.add(bout.start(), bout.end(), (double) bout.amounts().gpus());
        bout.amounts()
                .declared()
                .forEach((resource, amount) -> loadByResource
                        .computeIfAbsent(resource, _ -> new LoadSeries(period, STEPS))
                        .add(bout.start(), bout.end(), (double) amount));
        loadByUser
                .computeIfAbsent(bout.payer().user(), _ -> new LoadSeries(period, STEPS))
                .add(bout.start(), bout.end(), (double) bout.processors());
        if (period.has(bout.start())) {
            int width = 0;
            while (width < WIDTHS.size() && bout.processors() > WIDTHS.get(width)) {
                width++;
            }
            waitsByWidth.computeIfAbsent(width, _ -> new WaitTimes()).add(bout.waited());
        }
        largest.add(bout);
        if (largest.size() > LARGEST) {
            largest.remove();
        }
    }

    List<ChartedRun> largest() {
        return largest.stream().sorted(bySize.reversed()).toList();
    }

    double processorTime(ChartedRun bout) {
        return (double) period.overlap(bout.start(), bout.end()) * bout.processors();
    }

    private void charge(Account account, ChartedRun bout) {
        account.runs++;
        account.processorTime += processorTime(bout);
        account.gpuTime += (double) period.overlap(bout.start(), bout.end())
                * bout.amounts().gpus();
        if (period.has(bout.start())) {
            account.waits.add(bout.waited());
        }
    }
}
