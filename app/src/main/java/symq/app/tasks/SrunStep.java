package symq.app.tasks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import symq.handler.environment.NodeFile;
import symq.model.Limits;
import symq.model.resource.Chunk;

/** What one {@code srun} asks of its job. Pure. */
record SrunStep(Optional<Integer> tasks, Optional<Integer> nodes, Optional<Integer> perNode, Optional<Integer> cpus) {
    /** The tasks on one host. */
    record Share(NodeFile.Line node, int tasks) {}

    /**
     * Spreads the tasks as evenly as the hosts have room.
     *
     * @param chunks the job's
     * @param processors what the job holds of each host
     * @throws Failure if they do not fit
     */
    List<Share> over(List<NodeFile.Line> chunks, Map<String, Integer> processors) {
        Map<String, List<NodeFile.Line>> byHost = chunks.stream()
                .collect(Collectors.groupingBy(NodeFile.Line::host, LinkedHashMap::new, Collectors.toList()));
        if (nodes.orElse(1) > byHost.size()) {
            throw RunningJob.refusal("the job has %d nodes, not %d".formatted(byHost.size(), nodes.orElseThrow()));
        }
        List<List<NodeFile.Line>> hosts =
                byHost.values().stream().limit(nodes.orElse(byHost.size())).toList();
        long wanted = tasks.map(Long::valueOf)
                .or(() -> perNode.map(each -> (long) each * hosts.size()))
                .orElseGet(() -> hosts.stream()
                        .mapToLong(host -> sum(host, Chunk::mpiProcesses))
                        .sum());
        int[] room = hosts.stream()
                .mapToInt(host -> Math.min(
                        perNode.orElse(Integer.MAX_VALUE),
                        processors.getOrDefault(host.getFirst().host(), 0) / cpusOn(host)))
                .toArray();
        int most = Math.min(IntStream.of(room).sum(), Limits.TASKS_PER_COMMAND);
        if (wanted < 1 || wanted > most) {
            throw RunningJob.refusal("there is room for 1 to %d such tasks, not %d; change -n or -c, or ask for more"
                    .formatted(most, wanted));
        }
        int[] given = new int[room.length];
        for (int placed = 0, host = 0; placed < wanted; host = (host + 1) % room.length) {
            if (given[host] < room[host]) {
                given[host]++;
                placed++;
            }
        }
        return IntStream.range(0, room.length)
                .filter(host -> given[host] > 0)
                .mapToObj(host -> new Share(hosts.get(host).getFirst(), given[host]))
                .toList();
    }

    private int cpusOn(List<NodeFile.Line> host) {
        return cpus.orElse(Math.max(1, host.getFirst().chunk().ompThreads()));
    }

    private static int sum(List<NodeFile.Line> host, ToIntFunction<Chunk> amount) {
        return host.stream().map(NodeFile.Line::chunk).mapToInt(amount).sum();
    }
}
