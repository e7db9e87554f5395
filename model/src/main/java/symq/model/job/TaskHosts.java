package symq.model.job;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How an array's tasks have fared on each host. One on which they fail at once frees its processors the fastest, and so would be
 * given nearly all of them.
 *
 * @param proven the hosts on which a task has run well, sorted
 * @param streaks of the hosts whose latest tasks have failed at once
 */
public record TaskHosts(List<String> proven, List<Streak> streaks) {
    public static final TaskHosts NONE = new TaskHosts(List.of(), List.of());

    /** Long enough for Python to load its libraries and find no driver. */
    public static final Duration AT_ONCE = Duration.ofSeconds(30);

    private static final int SUSPECT_AFTER = 3;

    /** On a proven host a few in a row are more likely to have bad parameters. */
    private static final int PROVEN_SUSPECT_AFTER = 10;

    /**
     * @param failures in a row
     * @param outdone whether a task has succeeded on another host since they began
     */
    public record Streak(String host, int failures, boolean outdone) {}

    /** The hosts that the array's tasks keep off where they can. */
    public Set<String> suspects() {
        return streaks.isEmpty()
                ? Set.of()
                : streaks.stream().filter(this::isSuspect).map(Streak::host).collect(Collectors.toUnmodifiableSet());
    }

    /**
     * Those of the suspects that get no task at all, since the tasks run well elsewhere. The host of the latest success is never
     * among them for longer than another has a task.
     *
     * @param runsOutside whether a task is running on a host that is not one of these
     */
    public List<Streak> barred(Predicate<Set<String>> runsOutside) {
        Set<String> suspects = suspects();
        if (suspects.isEmpty()) {
            return List.of();
        }
        boolean runsElsewhere = runsOutside.test(suspects);
        boolean oneDoesWell =
                streaks.stream().filter(streak -> isProven(streak.host())).count() < proven.size();
        return streaks.stream()
                .filter(streak -> suspects.contains(streak.host())
                        && (runsElsewhere || streak.outdone() || (!isProven(streak.host()) && oneDoesWell)))
                .toList();
    }

    public TaskHosts afterSuccess(String host) {
        return new TaskHosts(
                withProven(host).proven,
                stillTelling(host)
                        .map(other -> new Streak(other.host(), other.failures(), true))
                        .toList());
    }

    /** The host could run the task for a while, whatever went wrong then. */
    public TaskHosts afterLateFailure(String host) {
        return new TaskHosts(withProven(host).proven, stillTelling(host).toList());
    }

    /** If every host that was doing well begins to fail, the tasks are at fault, as in a sweep's bad corner. All begin afresh. */
    public TaskHosts afterFailureAtOnce(String host) {
        Streak before = streaks.stream()
                .filter(streak -> streak.host().equals(host))
                .findFirst()
                .orElse(new Streak(host, 0, false));
        List<Streak> all = Stream.concat(
                        without(host), Stream.of(new Streak(host, before.failures() + 1, before.outdone())))
                .toList();
        List<Streak> failing = all.stream()
                .filter(streak -> streak.failures() >= SUSPECT_AFTER)
                .toList();
        long provenFailing =
                failing.stream().filter(streak -> isProven(streak.host())).count();
        boolean everywhere = failing.size() > 1 && !proven.isEmpty() && provenFailing == proven.size();
        return new TaskHosts(proven, everywhere ? List.of() : all);
    }

    public TaskHosts withProven(String host) {
        return isProven(host)
                ? this
                : new TaskHosts(
                        Stream.concat(proven.stream(), Stream.of(host)).sorted().toList(), streaks);
    }

    public boolean isProven(String host) {
        return Collections.binarySearch(proven, host) >= 0;
    }

    private boolean isSuspect(Streak streak) {
        return streak.failures() >= (isProven(streak.host()) ? PROVEN_SUSPECT_AFTER : SUSPECT_AFTER);
    }

    /** Once this host has run a task well. If tasks have been failing there too, their failures elsewhere prove nothing. */
    private Stream<Streak> stillTelling(String good) {
        boolean failedThereToo =
                streaks.stream().anyMatch(streak -> streak.host().equals(good) && streak.failures() >= SUSPECT_AFTER);
        return failedThereToo ? Stream.empty() : without(good);
    }

    private Stream<Streak> without(String host) {
        return streaks.stream().filter(streak -> !streak.host().equals(host));
    }
}
