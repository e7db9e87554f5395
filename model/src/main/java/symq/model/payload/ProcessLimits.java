package symq.model.payload;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/**
 * What {@code ulimit} and {@code nice} set for a process, and its children inherit.
 *
 * @param niceness -20 to 19
 * @param asked what the job's options ask for. They are applied last, and never above the hard limit that it would
 *     otherwise have
 */
public record ProcessLimits(List<Limit> limits, int niceness, List<Limit> asked) {
    public static final long UNLIMITED = -1;

    /** As {@code limits.conf} names them, with those first that are likeliest to end a job. */
    public static final List<String> NAMES = List.of(
            "cpu",
            "as",
            "data",
            "fsize",
            "nofile",
            "stack",
            "nproc",
            "memlock",
            "core",
            "rss",
            "locks",
            "msgqueue",
            "sigpending",
            "nice",
            "rtprio",
            "rttime");

    /** By what an unprivileged process cannot win back. The order is total, so two never displace each other in turn. */
    public static final Comparator<ProcessLimits> BY_ROOM = Comparator.comparing(ProcessLimits::room, Arrays::compare);

    /** In the kernel's units. */
    public record Limit(String name, long soft, long hard) {}

    public ProcessLimits(List<Limit> limits, int niceness) {
        this(limits, niceness, List.of());
    }

    public boolean isSound() {
        return niceness >= -20 && niceness <= 19 && areSound(limits) && areSound(asked);
    }

    private static boolean areSound(List<Limit> limits) {
        return limits.size() <= NAMES.size()
                && limits.stream()
                        .allMatch(limit ->
                                NAMES.contains(limit.name()) && limit.soft() >= UNLIMITED && limit.hard() >= UNLIMITED);
    }

    /** The names of those limits that a child of the other process cannot be given. */
    public List<String> beyond(ProcessLimits other) {
        return limits.stream()
                .filter(limit -> (limit.soft() == UNLIMITED ? Long.MAX_VALUE : limit.soft()) > other.hard(limit.name()))
                .map(Limit::name)
                .toList();
    }

    /** {@link Long#MAX_VALUE} if there is none. */
    private long hard(String name) {
        return limits.stream()
                .filter(limit -> limit.name().equals(name) && limit.hard() != UNLIMITED)
                .mapToLong(Limit::hard)
                .findFirst()
                .orElse(Long.MAX_VALUE);
    }

    private long[] room() {
        return LongStream.concat(NAMES.stream().mapToLong(this::hard), LongStream.of(-niceness))
                .toArray();
    }
}
