package symq.app.steps;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import symq.app.steps.StepDemand.ByHost;
import symq.app.steps.StepDemand.Gpus;
import symq.app.steps.StepDemand.InAll;
import symq.model.Limits;
import symq.model.host.StepBook;

/** Chooses a step's hosts, CPUs and GPUs from what its job has free. Pure. */
final class StepPlacer {
    /** The step on one host. Processors and GPUs are counted as in {@link StepBook.Share}. */
    record Part(JobRoom.Host host, int tasks, List<Integer> processors, List<Integer> gpus) {
        StepBook.Share share() {
            return new StepBook.Share(host.name(), processors, gpus);
        }
    }

    /** @param room how many tasks fit */
    private record Free(JobRoom.Host host, List<Integer> processors, List<Integer> gpus, int room) {}

    /** On one host, as in Slurm. */
    private static final int OVERCOMMITTED_TASKS = 512;

    private final StepDemand demand;

    private StepPlacer(StepDemand demand) {
        this.demand = demand;
    }

    /** In the job's order of hosts. Empty if it does not fit beside what is held. */
    static Optional<List<Part>> place(StepDemand demand, JobRoom job, List<StepBook.Share> held) {
        var placer = new StepPlacer(demand);
        Map<String, List<StepBook.Share>> taken =
                held.stream().filter(_ -> !demand.overlaps()).collect(Collectors.groupingBy(StepBook.Share::host));
        Set<String> among = Set.copyOf(demand.hosts().among());
        List<Free> open = job.hosts().stream()
                .filter(host -> among.contains(host.name()))
                .map(host -> placer.freeOn(host, taken.getOrDefault(host.name(), List.of())))
                .filter(free -> free.room() > 0)
                .toList();
        Comparator<Free> roomiest = Comparator.comparingInt((Free free) -> -free.room())
                .thenComparingInt(free -> -free.gpus().size());
        return placer.fill(placer.choose(open, (_, _) -> 0)).or(() -> placer.fill(placer.choose(open, roomiest)));
    }

    private Free freeOn(JobRoom.Host host, List<StepBook.Share> taken) {
        List<Integer> processors = rest(host.processors(), taken, StepBook.Share::processors);
        List<Integer> gpus = rest(host.gpus(), taken, StepBook.Share::gpus);
        int room = Math.min(roomByCpus(host, processors.size()), roomByGpus(host, gpus.size()));
        return new Free(
                host,
                processors,
                gpus,
                switch (demand.tasks()) {
                    case InAll all -> Math.min(room, all.mostPerHost());
                    case ByHost(var counts) -> {
                        int wanted = counts.getOrDefault(host.name(), 0);
                        yield wanted <= room ? wanted : 0;
                    }
                });
    }

    private int roomByCpus(JobRoom.Host host, int free) {
        StepDemand.Cpus cpus = demand.cpus();
        if (free == 0 || (!cpus.exact() && free < host.processors())) {
            return 0;
        }
        return cpus.overcommits() ? Math.max(free, OVERCOMMITTED_TASKS) : free / cpus.perTask();
    }

    private int roomByGpus(JobRoom.Host host, int free) {
        int count = demand.gpus().count();
        return switch (demand.gpus().per()) {
            case JOB -> free == host.gpus() ? Limits.TASKS_PER_COMMAND : 0;
            case STEP -> free > 0 ? Limits.TASKS_PER_COMMAND : 0;
            case HOST -> free >= count ? Limits.TASKS_PER_COMMAND : 0;
            case TASK -> free / count;
            case TASKS -> Math.clamp((long) free * count, 0, Limits.TASKS_PER_COMMAND);
        };
    }

    private List<Free> choose(List<Free> open, Comparator<Free> preference) {
        Set<String> required = Set.copyOf(demand.hosts().required());
        Set<String> chosen = open.stream()
                .sorted(Comparator.comparing(
                                (Free free) -> !required.contains(free.host().name()))
                        .thenComparing(preference))
                .limit(demand.hosts().most())
                .map(free -> free.host().name())
                .collect(Collectors.toSet());
        return chosen.size() >= demand.hosts().least() && chosen.containsAll(required)
                ? open.stream()
                        .filter(free -> chosen.contains(free.host().name()))
                        .toList()
                : List.of();
    }

    private Optional<List<Part>> fill(List<Free> chosen) {
        int[] room = chosen.stream().mapToInt(Free::room).toArray();
        int[] tasks = demand.tasks() instanceof InAll all ? deal(all.count(), room, all.packs()) : room;
        int[] gpus = gpusFor(chosen, tasks);
        if (tasks.length == 0
                || gpus.length == 0
                || IntStream.of(tasks).asLongStream().sum() > Limits.TASKS_PER_COMMAND) {
            return Optional.empty();
        }
        var parts = new ArrayList<Part>();
        for (int i = 0; i < tasks.length; i++) {
            Free free = chosen.get(i);
            StepDemand.Cpus cpus = demand.cpus();
            long needed = Math.max((long) tasks[i] * cpus.perTask(), (long) gpus[i] * cpus.perGpu());
            if (needed > free.processors().size() && !cpus.overcommits()) {
                return Optional.empty();
            }
            int taken = (int) Math.min(free.processors().size(), cpus.exact() ? needed : Long.MAX_VALUE);
            parts.add(new Part(
                    free.host(),
                    tasks[i],
                    free.processors().subList(0, taken),
                    free.gpus().subList(0, gpus[i])));
        }
        return Optional.of(parts);
    }

    private int[] gpusFor(List<Free> chosen, int[] tasks) {
        Gpus asked = demand.gpus();
        int[] free = chosen.stream().mapToInt(host -> host.gpus().size()).toArray();
        return switch (asked.per()) {
            case JOB -> free;
            case STEP -> deal(asked.count(), free, false);
            case HOST -> IntStream.of(tasks).map(_ -> asked.count()).toArray();
            case TASK -> IntStream.of(tasks).map(each -> each * asked.count()).toArray();
            case TASKS ->
                IntStream.of(tasks)
                        .map(each -> Math.ceilDiv(each, asked.count()))
                        .toArray();
        };
    }

    /** Each gets at least one. Empty if that cannot be, or they do not fit. */
    private static int[] deal(int count, int[] room, boolean packs) {
        if (count < room.length || count > IntStream.of(room).asLongStream().sum()) {
            return new int[0];
        }
        int[] given = IntStream.of(room).map(_ -> 1).toArray();
        for (int left = count - room.length, at = 0; left > 0; at = (at + 1) % room.length) {
            int more = Math.min(room[at] - given[at], packs ? left : 1);
            given[at] += more;
            left -= more;
        }
        return given;
    }

    private static List<Integer> rest(int all, List<StepBook.Share> taken, Function<StepBook.Share, List<Integer>> of) {
        Set<Integer> held = new HashSet<>();
        taken.forEach(share -> held.addAll(of.apply(share)));
        return IntStream.range(0, all)
                .filter(place -> !held.contains(place))
                .boxed()
                .toList();
    }
}
