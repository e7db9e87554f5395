package symq.model.resource;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongBinaryOperator;
import org.pcollections.TreePMap;

/**
 * How much there is of each resource, by name. A name that is not here has 0. Sums saturate, so that an absurd request is
 * refused as too large rather than wrapping round.
 *
 * <p>The three names that every site has are components only because a plan reads them millions of times.
 *
 * @param declared the site's own resources, in the order of their names
 */
public record Amounts(long processors, long memoryBytes, long gpus, Map<String, Long> declared) {
    public static final String PROCESSORS = "processors";
    public static final String MEMORY = "memory";
    public static final String GPUS = "gpus";
    public static final List<String> BUILT_IN = List.of(PROCESSORS, MEMORY, GPUS);

    public static final Amounts NONE = new Amounts(0, 0, 0, Map.of());

    public Amounts {
        if (declared.isEmpty()) {
            declared = Map.of();
        } else if (declared.containsKey(PROCESSORS) || declared.containsKey(MEMORY) || declared.containsKey(GPUS)) {
            throw new IllegalArgumentException("a site's resource has a built-in name: " + declared.keySet());
        } else if (!(declared instanceof TreePMap) || declared.containsValue(0L)) {
            TreePMap<String, Long> sorted = TreePMap.empty();
            for (Map.Entry<String, Long> each : declared.entrySet()) {
                sorted = each.getValue() == 0 ? sorted : sorted.plus(each.getKey(), each.getValue());
            }
            declared = sorted.isEmpty() ? Map.of() : sorted;
        }
    }

    public static Amounts of(long processors, long memoryBytes, long gpus) {
        return new Amounts(processors, memoryBytes, gpus, Map.of());
    }

    public static Amounts of(Map<String, Long> byName) {
        var declared = new HashMap<>(byName);
        BUILT_IN.forEach(declared::remove);
        return new Amounts(
                byName.getOrDefault(PROCESSORS, 0L),
                byName.getOrDefault(MEMORY, 0L),
                byName.getOrDefault(GPUS, 0L),
                declared);
    }

    /** An unmodifiable copy, with the built-in names first and the rest sorted. */
    public static <T> Map<String, T> inOrder(Map<String, T> byName) {
        var sorted = new TreeMap<String, T>(Comparator.comparingInt(
                        (String name) -> BUILT_IN.contains(name) ? BUILT_IN.indexOf(name) : BUILT_IN.size())
                .thenComparing(Comparator.naturalOrder()));
        sorted.putAll(byName);
        return Collections.unmodifiableMap(new LinkedHashMap<>(sorted));
    }

    public long get(String name) {
        return switch (name) {
            case PROCESSORS -> processors;
            case MEMORY -> memoryBytes;
            case GPUS -> gpus;
            default -> declared.getOrDefault(name, 0L);
        };
    }

    /** Those that are not 0, the built-in ones first. */
    public Map<String, Long> byName() {
        var all = new LinkedHashMap<String, Long>();
        for (String name : BUILT_IN) {
            if (get(name) != 0) {
                all.put(name, get(name));
            }
        }
        all.putAll(declared);
        return all;
    }

    public boolean none() {
        return processors == 0 && memoryBytes == 0 && gpus == 0 && declared.isEmpty();
    }

    public Amounts with(String name, long amount) {
        return switch (name) {
            case PROCESSORS -> new Amounts(amount, memoryBytes, gpus, declared);
            case MEMORY -> new Amounts(processors, amount, gpus, declared);
            case GPUS -> new Amounts(processors, memoryBytes, amount, declared);
            default -> {
                var changed = new HashMap<>(declared);
                changed.put(name, amount);
                yield new Amounts(processors, memoryBytes, gpus, changed);
            }
        };
    }

    /** Without processors and GPUs: what is drawn from a pool, with no number on each piece. */
    public Amounts pooled() {
        if (processors == 0 && gpus == 0) {
            return this;
        }
        return memoryBytes == 0 && declared.isEmpty() ? NONE : new Amounts(0, memoryBytes, 0, declared);
    }

    public Amounts plus(Amounts other) {
        return other.none() ? this : none() ? other : combine(other, Amounts::sum);
    }

    /** May go below 0. */
    public Amounts minus(Amounts other) {
        return other.none() ? this : combine(other, (mine, theirs) -> sum(mine, -theirs));
    }

    public Amounts max(Amounts other) {
        return combine(other, Math::max);
    }

    public Amounts min(Amounts other) {
        return none() && other.none() ? NONE : combine(other, Math::min);
    }

    /** What is over once {@code other} is taken, and none of a name of which there is too little. */
    public Amounts less(Amounts other) {
        return other.none() ? this : combine(other, (mine, theirs) -> Math.max(0, sum(mine, -theirs)));
    }

    /** So many of {@code parts} equal parts, each rounded down. */
    public Amounts share(long count, long parts) {
        return none() ? this : combine(NONE, (mine, _) -> product(mine / parts, count));
    }

    /** Only the names of which {@code other} has some. */
    public Amounts named(Amounts other) {
        return combine(other, (mine, theirs) -> theirs > 0 ? mine : 0);
    }

    public Amounts times(long count) {
        return count == 1 ? this : combine(NONE, (mine, _) -> product(mine, count));
    }

    /** Whether there is room for all that is asked for here. */
    public boolean fitsIn(Amounts room) {
        if (exceeds(processors, room.processors)
                || exceeds(memoryBytes, room.memoryBytes)
                || exceeds(gpus, room.gpus)) {
            return false;
        }
        return declared.isEmpty() || timesIn(room) > 0;
    }

    /** How many of these the room holds; {@link Long#MAX_VALUE} if nothing is asked for. */
    public long timesIn(Amounts room) {
        long times = Math.min(
                timesIn(processors, room.processors),
                Math.min(timesIn(memoryBytes, room.memoryBytes), timesIn(gpus, room.gpus)));
        if (!declared.isEmpty()) {
            for (Map.Entry<String, Long> each : declared.entrySet()) {
                times = Math.min(times, timesIn(each.getValue(), room.get(each.getKey())));
            }
        }
        return times;
    }

    /** The names of which the room has too little. */
    public List<String> beyond(Amounts room) {
        return byName().keySet().stream()
                .filter(name -> get(name) > room.get(name))
                .toList();
    }

    private static boolean exceeds(long asked, long room) {
        return asked > 0 && asked > room;
    }

    private static long timesIn(long asked, long room) {
        return asked <= 0 ? Long.MAX_VALUE : Math.max(0, room) / asked;
    }

    private Amounts combine(Amounts other, LongBinaryOperator each) {
        TreePMap<String, Long> named = declared instanceof TreePMap<String, Long> own ? own : TreePMap.empty();
        if (!declared.isEmpty() || !other.declared.isEmpty()) {
            for (Map<String, Long> names : List.of(declared, other.declared)) {
                for (String name : names.keySet()) {
                    long amount = each.applyAsLong(get(name), other.get(name));
                    named = amount == 0 ? named.minus(name) : named.plus(name, amount);
                }
            }
        }
        return new Amounts(
                each.applyAsLong(processors, other.processors),
                each.applyAsLong(memoryBytes, other.memoryBytes),
                each.applyAsLong(gpus, other.gpus),
                named);
    }

    static long sum(long a, long b) {
        long sum = a + b;
        return ((a ^ sum) & (b ^ sum)) >= 0 ? sum : a < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    static long product(long a, long b) {
        long high = Math.multiplyHigh(a, b);
        return high == (a * b) >> 63 ? a * b : high < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
}
