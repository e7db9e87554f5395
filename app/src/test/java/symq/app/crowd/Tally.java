package symq.app.crowd;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import symq.spool.disk.Disk;

/** Counts the calls on a disk, by method and by the directory of the spool that they are about. */
final class Tally {
    record Kind(String call, String directory) {}

    /** Counts, or rates. */
    record Counts(Map<Kind, Double> byKind) {
        double total() {
            return sum(_ -> true);
        }

        double of(String call) {
            return sum(kind -> kind.call().equals(call));
        }

        double in(String directory) {
            return sum(kind -> kind.directory().equals(directory));
        }

        Counts times(double factor) {
            return new Counts(Map.of()).plus(this, factor);
        }

        Counts minus(Counts other) {
            return plus(other, -1);
        }

        private Counts plus(Counts other, double factor) {
            var sum = new HashMap<>(byKind);
            other.byKind.forEach((kind, count) -> sum.merge(kind, count * factor, Double::sum));
            return new Counts(sum);
        }

        private double sum(Predicate<Kind> wanted) {
            return byKind.keySet().stream()
                    .filter(wanted)
                    .mapToDouble(byKind::get)
                    .sum();
        }
    }

    private final Map<Kind, LongAdder> calls = new ConcurrentHashMap<>();

    Counts counts() {
        var counts = new HashMap<Kind, Double>();
        calls.forEach((kind, count) -> counts.put(kind, count.doubleValue()));
        return new Counts(counts);
    }

    /** @param forcing false to count what would be forced, and spare the time */
    Disk over(Disk disk, Path root, boolean forcing) {
        InvocationHandler counter = (_, method, arguments) -> {
            String call = method.getName();
            if (call.equals("surelyHas") || call.equals("isLocal")) {
                // As on a network filesystem, where it asks nothing of the server.
                return false;
            }
            if (arguments != null && arguments[0] instanceof Path path && path.startsWith(root)) {
                boolean forced = call.equals("create") && arguments[3].equals(true);
                String directory = path.equals(root)
                        ? "."
                        : path.getName(root.getNameCount()).toString();
                calls.computeIfAbsent(new Kind(forced ? "create, forced" : call, directory), _ -> new LongAdder())
                        .increment();
                if (forced) {
                    arguments[3] = forcing;
                }
            }
            try {
                return call.equals("force") && !forcing ? null : method.invoke(disk, arguments);
            } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
            }
        };
        return (Disk) Proxy.newProxyInstance(Disk.class.getClassLoader(), new Class<?>[] {Disk.class}, counter);
    }
}
