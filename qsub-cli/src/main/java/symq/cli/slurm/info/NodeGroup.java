package symq.cli.slurm.info;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import symq.cli.slurm.listing.Field;
import symq.cli.slurm.view.Partition;
import symq.cli.slurm.view.SlurmNode;
import symq.cli.slurm.view.TimeFormat;

/**
 * One row of sinfo.
 *
 * @param partition that of its first node, if the row is not of one partition alone
 * @param nodes each once; perhaps none
 */
record NodeGroup(Partition partition, List<SlurmNode> nodes, TimeFormat times) {
    /** A row for each node in each partition. */
    static List<NodeGroup> singly(List<Partition> partitions, TimeFormat times) {
        return partitions.stream()
                .flatMap(partition ->
                        partition.nodes().stream().map(node -> new NodeGroup(partition, List.of(node), times)))
                .toList();
    }

    /** A row for all nodes that are alike in these fields. */
    static List<NodeGroup> gathered(List<Partition> partitions, List<Field<NodeGroup>> alike, TimeFormat times) {
        Map<List<String>, List<NodeGroup>> byValues = new LinkedHashMap<>();
        for (NodeGroup single : singly(partitions, times)) {
            List<String> values =
                    alike.stream().map(field -> field.text().apply(single)).toList();
            byValues.computeIfAbsent(values, _ -> new ArrayList<>()).add(single);
        }
        return byValues.values().stream()
                .map(singles -> new NodeGroup(
                        singles.getFirst().partition(),
                        singles.stream()
                                .map(single -> single.nodes().getFirst())
                                .distinct()
                                .toList(),
                        times))
                .toList();
    }
}
