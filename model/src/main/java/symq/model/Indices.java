package symq.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A set of task indices, which costs as much as its runs, however long they are.
 *
 * @param runs ascending, each beginning after the end of the one before
 */
public record Indices(List<Run> runs) {
    public static final Indices NONE = new Indices(List.of());

    private static final Pattern RUN = Pattern.compile("(\\d{1,18})(?:\\s*-\\s*(\\d{1,18})(?:\\s*:\\s*(\\d{1,18}))?)?");

    /** From {@code first} to {@code last}, which is a whole number of steps further. */
    public record Run(int first, int last, int step) {
        int size() {
            return (last - first) / step + 1;
        }

        boolean has(int index) {
            return index >= first && index <= last && (index - first) % step == 0;
        }

        /** Its members between these bounds. */
        Optional<Run> between(int low, int high) {
            long start = first + (long) Math.ceilDiv(Math.max(low, first) - first, step) * step;
            long end = first + (long) Math.floorDiv(Math.min(high, last) - first, step) * step;
            return start > end
                    ? Optional.empty()
                    : Optional.of(new Run((int) start, (int) end, start == end ? 1 : step));
        }

        IntStream stream() {
            return IntStream.range(0, size()).map(place -> first + place * step);
        }

        @Override
        public String toString() {
            return first == last ? Integer.toString(first) : first + "-" + last + (step == 1 ? "" : ":" + step);
        }
    }

    public static Indices of(int index) {
        return new Indices(List.of(new Run(index, index, 1)));
    }

    /** In any order. An index that is there twice counts once. */
    public static Indices of(IntStream indices) {
        var merged = new ArrayList<Run>();
        indices.sorted().distinct().forEach(index -> append(merged, index));
        return new Indices(List.copyOf(merged));
    }

    /**
     * Reads a list such as {@code 1,5,9-20:2}, in any order. An index that is named twice counts once.
     *
     * @throws IllegalArgumentException with words for the user
     */
    public static Indices parse(String text) {
        String[] items = text.split(",", -1);
        require(items.length <= Limits.ARRAY_RANGES, "a list has at most " + Limits.ARRAY_RANGES + " ranges");
        List<Run> runs = Stream.of(items)
                .map(item -> parseRun(item.strip()))
                .sorted(Comparator.comparingInt(Run::first))
                .toList();
        var indices = new Indices(runs);
        if (indices.ascends()) {
            return indices;
        }
        require(
                indices.size() <= Limits.TASKS_NAMED_SINGLY,
                "ranges that overlap may name at most " + Limits.TASKS_NAMED_SINGLY + " tasks");
        Indices merged = of(indices.stream());
        require(merged.runs.size() <= Limits.ARRAY_RANGES, "these overlapping ranges are too irregular");
        return merged;
    }

    public long size() {
        long size = 0;
        for (Run run : runs) {
            size += run.size();
        }
        return size;
    }

    public boolean none() {
        return runs.isEmpty();
    }

    public boolean has(int index) {
        int place = firstReaching(index);
        return place < runs.size() && runs.get(place).has(index);
    }

    /** How many of its members are less than this one, which it has. */
    public long countBelow(int index) {
        long count = 0;
        for (Run run : runs) {
            if (index <= run.last()) {
                return count + (index - run.first()) / run.step();
            }
            count += run.size();
        }
        return count;
    }

    /** The member that has so many below it. */
    public int at(long place) {
        long left = place;
        for (Run run : runs) {
            if (left < run.size()) {
                return (int) (run.first() + left * run.step());
            }
            left -= run.size();
        }
        throw new IndexOutOfBoundsException(place);
    }

    /** Ascending. */
    public IntStream stream() {
        return runs.stream().flatMapToInt(Run::stream);
    }

    /** The lowest few, ascending. */
    public List<Integer> lowest(int most) {
        var lowest = new ArrayList<Integer>();
        for (int place = 0; place < runs.size() && lowest.size() < most; place++) {
            Run run = runs.get(place);
            for (long index = run.first(); index <= run.last() && lowest.size() < most; index += run.step()) {
                lowest.add((int) index);
            }
        }
        return lowest;
    }

    /** With one more, which joins a neighbour on either side. For a set whose runs all have a step of 1. */
    public Indices plus(int index) {
        var all = new ArrayList<>(runs);
        int place = firstReaching(index - 1);
        var joined = new Run(index, index, 1);
        while (place < all.size() && all.get(place).first() <= index + 1) {
            Run neighbour = all.remove(place);
            joined = new Run(Math.min(joined.first(), neighbour.first()), Math.max(joined.last(), neighbour.last()), 1);
        }
        all.add(place, joined);
        return new Indices(List.copyOf(all));
    }

    /** Only the first so many of its runs. */
    public Indices firstRuns(int most) {
        return runs.size() <= most ? this : new Indices(List.copyOf(runs.subList(0, most)));
    }

    public Indices minus(Indices other) {
        return sift(other, false);
    }

    public Indices within(Indices other) {
        if (other.none()) {
            return NONE;
        }
        int from = firstReaching(other.runs.getFirst().first());
        int to = Math.min(runs.size(), firstReaching(other.runs.getLast().last()) + 1);
        return new Indices(runs.subList(from, to)).sift(other, true);
    }

    /** Whether {@link #minus} and {@link #within} are sure to be quick with this as their argument. */
    public boolean quickToSiftBy() {
        return runs.stream().filter(run -> run.step() > 1).mapToLong(Run::size).sum() <= Limits.TASKS_NAMED_SINGLY;
    }

    /** Whether this is a set that {@link #parse} could give. One from a request file need not be. */
    public boolean sound() {
        return runs.size() <= Limits.ARRAY_RANGES
                && runs.stream()
                        .allMatch(run -> run.first() >= 0
                                && run.first() <= run.last()
                                && run.last() <= Limits.HIGHEST_INDEX
                                && run.step() >= 1
                                && run.has(run.last()))
                && ascends();
    }

    @Override
    public String toString() {
        return runs.stream().map(Run::toString).collect(Collectors.joining(","));
    }

    private Indices sift(Indices other, boolean keepShared) {
        var kept = new ArrayList<Run>();
        for (Run run : runs) {
            int from = run.first();
            for (int place = other.firstReaching(from);
                    place < other.runs.size() && other.runs.get(place).first() <= run.last();
                    place++) {
                Run sieve = other.runs.get(place);
                if (!keepShared) {
                    run.between(from, sieve.first() - 1).ifPresent(kept::add);
                }
                run.between(sieve.first(), sieve.last()).ifPresent(part -> sift(part, sieve, keepShared, kept));
                from = sieve.last() + 1;
            }
            if (!keepShared) {
                run.between(from, run.last()).ifPresent(rest -> append(kept, rest));
            }
        }
        return new Indices(List.copyOf(kept));
    }

    /** Only steps that do not line up make it look at each index. */
    private static void sift(Run part, Run sieve, boolean keepShared, List<Run> kept) {
        if (part.step() % sieve.step() != 0) {
            part.stream().filter(index -> sieve.has(index) == keepShared).forEach(index -> append(kept, index));
        } else if (sieve.has(part.first()) == keepShared) {
            kept.add(part);
        }
    }

    /** Sifting by a step leaves the last index over, which may carry on the run before it. */
    private static void append(List<Run> runs, Run rest) {
        if (rest.size() == 1 && !runs.isEmpty() && runs.getLast().step() > 1) {
            append(runs, rest.first());
        } else {
            runs.add(rest);
        }
    }

    private static void append(List<Run> runs, int index) {
        Run last = runs.isEmpty() ? null : runs.getLast();
        if (last != null && (last.first() == last.last() || index - last.last() == last.step())) {
            runs.set(runs.size() - 1, new Run(last.first(), index, index - last.last()));
        } else {
            runs.add(new Run(index, index, 1));
        }
    }

    /** The place of the first run that ends at this index or beyond. */
    private int firstReaching(int index) {
        int low = 0;
        for (int high = runs.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (runs.get(middle).last() < index) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private boolean ascends() {
        return IntStream.range(1, runs.size())
                .allMatch(place -> runs.get(place - 1).last() < runs.get(place).first());
    }

    private static Run parseRun(String text) {
        Matcher run = RUN.matcher(text);
        require(run.matches(), "expected indices such as 1-100, 0-90:10 or 1,5,9-12");
        long first = Long.parseLong(run.group(1));
        long last = run.group(2) == null ? first : Long.parseLong(run.group(2));
        long step = run.group(3) == null ? 1 : Long.parseLong(run.group(3));
        require(first <= last, "a range goes from its lower index to its higher");
        require(step >= 1, "a step is at least 1");
        require(Math.max(last, step) <= Limits.HIGHEST_INDEX, "the highest index is " + Limits.HIGHEST_INDEX);
        return new Run((int) first, (int) last, (int) step)
                .between(0, (int) last)
                .orElseThrow();
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalArgumentException(problem);
        }
    }
}
