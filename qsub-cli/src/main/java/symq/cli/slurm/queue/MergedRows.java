package symq.cli.slurm.queue;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.cli.slurm.listing.JobRow;
import symq.cli.slurm.view.JobState;
import symq.model.Indices;

/** Puts each array's waiting tasks on one row, including those that are held singly or queued again. */
final class MergedRows {
    private MergedRows() {}

    /** @param rows those of one array are next to each other */
    static List<JobRow> of(List<JobRow> rows) {
        var result = new ArrayList<JobRow>(rows.size());
        for (int from = 0, to = 0; from < rows.size(); from = to) {
            long number = rows.get(from).job().id().number();
            while (to < rows.size() && rows.get(to).job().id().number() == number) {
                to++;
            }
            if (to == from + 1) {
                result.add(rows.get(from));
            } else {
                result.addAll(inOneArray(rows.subList(from, to)));
            }
        }
        return result;
    }

    private static List<JobRow> inOneArray(List<JobRow> rows) {
        JobRow main = rows.stream()
                .filter(row -> row.state() == JobState.PENDING && row.tasks() != null)
                .max(Comparator.comparing(row -> row.job().holds().isEmpty()))
                .orElse(null);
        if (main == null) {
            return rows;
        }
        Map<Boolean, List<JobRow>> byFit = rows.stream()
                .collect(Collectors.partitioningBy(row ->
                        row.state() == JobState.PENDING && row.partition().equals(main.partition())));
        List<JobRow> parts = requireNonNull(byFit.get(true));
        if (parts.size() == 1) {
            return rows;
        }
        Indices all = main.job().indices();
        Indices others = all.minus(Indices.of(parts.stream()
                .filter(row -> row.tasks() == null)
                .mapToInt(row -> row.job().id().index())));
        Indices left =
                parts.stream().flatMap(row -> Stream.ofNullable(row.tasks())).reduce(others, Indices::minus);
        var one = new JobRow(main.job(), main.state(), all.minus(left), false, main.partition(), parts, main.details());
        return Stream.concat(requireNonNull(byFit.get(false)).stream(), Stream.of(one))
                .toList();
    }
}
