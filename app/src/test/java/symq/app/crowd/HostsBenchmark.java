package symq.app.crowd;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What {@code bench/hosts} runs. Its arguments are an empty directory and the sizes of the sites. */
final class HostsBenchmark {
    private static final int TARGET = 100;
    private static final int OFFERED = 120;

    private record Result(int hosts, Tally.Counts idle, Crowd.Flow flow, double idleCores, double cores, long up) {
        boolean met() {
            return flow.jobsPerSecond() >= TARGET && up == hosts;
        }
    }

    private HostsBenchmark() {}

    public static void main(String[] arguments) {
        List<Result> results = Stream.of(arguments)
                .skip(1)
                .map(hosts -> measure(Path.of(arguments[0], hosts), Integer.parseInt(hosts)))
                .toList();
        System.out.printf(
                "| Hosts | Jobs finished a second, of %d offered | Left waiting | Cores used, idle and busy | Target: %d |%n",
                OFFERED, TARGET);
        System.out.println("|---|---|---|---|---|");
        for (Result result : results) {
            System.out.printf(
                    "| %d | %.0f | %d | %.2f, %.2f | %s |%n",
                    result.hosts(),
                    result.flow().jobsPerSecond(),
                    result.flow().waiting(),
                    result.idleCores(),
                    result.cores(),
                    result.met() ? "met" : "missed");
        }
        printCalls(results, "Call", Tally.Kind::call, Tally.Counts::of);
        printCalls(results, "Directory", Tally.Kind::directory, Tally.Counts::in);
        System.exit(results.stream().allMatch(Result::met) ? 0 : 1);
    }

    private static Result measure(Path root, int hosts) {
        try (var clockwork = new Clockwork.Real()) {
            var crowd = new Crowd(root, hosts, clockwork);
            DoubleSupplier idling = coresFromNow();
            Tally.Counts idle = crowd.idleFor(Duration.ofSeconds(10));
            double idleCores = idling.getAsDouble();
            DoubleSupplier working = coresFromNow();
            Crowd.Flow flow = crowd.flow(OFFERED, Duration.ofSeconds(15), idle);
            return new Result(hosts, idle, flow, idleCores, working.getAsDouble(), crowd.hostsUp());
        }
    }

    private static DoubleSupplier coresFromNow() {
        LongSupplier used = () ->
                ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
        long usedBefore = used.getAsLong();
        long began = System.nanoTime();
        return () -> (double) (used.getAsLong() - usedBefore) / (System.nanoTime() - began);
    }

    private static void printCalls(
            List<Result> results,
            String title,
            Function<Tally.Kind, String> row,
            ToDoubleBiFunction<Tally.Counts, String> count) {
        var columns = new LinkedHashMap<String, Tally.Counts>();
        results.forEach(result -> columns.put("Idle host-second, of " + result.hosts(), result.idle()));
        results.forEach(
                result -> columns.put("Job, on " + result.hosts(), result.flow().calls()));
        System.out.printf("%n| %s | %s |%n", title, String.join(" | ", columns.keySet()));
        System.out.println("|---".repeat(columns.size() + 1) + "|");
        columns.values().stream()
                .flatMap(counts -> counts.byKind().keySet().stream())
                .map(row)
                .distinct()
                .sorted()
                .filter(name ->
                        columns.values().stream().anyMatch(counts -> count.applyAsDouble(counts, name) >= 0.005))
                .forEach(name -> printRow(name, columns.values(), counts -> count.applyAsDouble(counts, name)));
        printRow("all", columns.values(), Tally.Counts::total);
    }

    private static void printRow(String name, Collection<Tally.Counts> columns, ToDoubleFunction<Tally.Counts> cell) {
        System.out.println(columns.stream()
                .map(counts -> String.format(Locale.ROOT, "%.2f", cell.applyAsDouble(counts)))
                .collect(Collectors.joining(" | ", "| " + name + " | ", " |")));
    }
}
