package symq.app.tasks.mpi;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Says which ranks share a host, in PMI's notation: {@code (vector,(0,2,4),(2,1,3))} is four ranks on each of nodes 0
 * and 1, and then three on node 2. Every rank is written out: MPICH would repeat a short pattern, but Intel MPI
 * puts the rest on node 0. Pure.
 */
final class ProcessMapping {
    private record Block(int firstNode, int nodes, int ranksEach) {}

    private ProcessMapping() {}

    /** @param hosts by rank. They are numbered in the order of their first ranks */
    static String of(List<String> hosts) {
        Map<String, Integer> numbers = new HashMap<>();
        hosts.forEach(host -> numbers.putIfAbsent(host, numbers.size()));
        List<Integer> nodes = hosts.stream().map(numbers::get).toList();
        return blocks(nodes).stream()
                .map(block -> "(%d,%d,%d)".formatted(block.firstNode(), block.nodes(), block.ranksEach()))
                .collect(Collectors.joining(",", "(vector,", ")"));
    }

    private static List<Block> blocks(List<Integer> nodes) {
        List<Block> blocks = new ArrayList<>();
        for (int first = 0, next = 1; first < nodes.size(); first = next++) {
            int node = nodes.get(first);
            while (next < nodes.size() && nodes.get(next) == node) {
                next++;
            }
            Block last = blocks.isEmpty() ? null : blocks.getLast();
            if (last != null && last.ranksEach() == next - first && last.firstNode() + last.nodes() == node) {
                blocks.set(blocks.size() - 1, new Block(last.firstNode(), last.nodes() + 1, last.ranksEach()));
            } else {
                blocks.add(new Block(node, 1, next - first));
            }
        }
        return blocks;
    }
}
