package symq.cli.status.nodes;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import symq.cli.status.job.JobFacts;
import symq.cli.status.layout.Attributes;
import symq.cli.status.layout.Page;
import symq.model.job.Job;
import symq.model.text.OsText;

/** {@code pbsnodes -S} and {@code -Sj}: a line for each host. */
final class NodeTable {
    private static final int NAME_WIDTH = 15;
    private static final int STATE_WIDTH = 15;
    private static final String MISSING = "--";

    /** @param key of the summary's attribute */
    private record Column(String key, String upperTitle, String title, int width, boolean right) {}

    private static final List<Column> CAPACITY = List.of(
            new Column("OS", "", "OS", 8, false),
            new Column("hardware", "", "hardware", 8, false),
            new Column("host", "", "host", NAME_WIDTH, false),
            new Column("queue", "", "queue", 10, false),
            new Column("Memory", "", "  mem", 8, true),
            new Column("ncpus", "", " ncpus", 7, true),
            new Column("nmics", "", " nmics", 7, true),
            new Column("ngpus", "", " ngpus", 7, true));

    private static final List<Column> LOAD = List.of(
            new Column("Total Jobs", "", "njobs", 6, true),
            new Column("Running Jobs", "", " run", 5, true),
            new Column("Suspended Jobs", "", " susp", 6, true),
            new Column("mem f/t", "   mem", "    f/t", 12, true),
            new Column("ncpus f/t", "ncpus", "  f/t", 7, true),
            new Column("nmics f/t", "nmics", "  f/t", 7, true),
            new Column("ngpus f/t", "ngpus", "  f/t", 7, true));

    private NodeTable() {}

    static Attributes summary(Node node, JobFacts facts, boolean withJobs) {
        var all = new Attributes();
        all.add("State", node.condition());
        OptionalLong memory = node.memoryBytes();
        if (withJobs) {
            List<Job> jobs = node.state().jobsOn(node.name());
            long suspended =
                    jobs.stream().filter(job -> facts.state(job).equals("S")).count();
            all.add("Total Jobs", jobs.size());
            all.add("Running Jobs", jobs.size() - suspended);
            all.add("Suspended Jobs", suspended);
            long total = memory.orElse(0);
            all.add("mem f/t", rough(Math.max(0, total - node.takenMemoryBytes())) + "/" + rough(total));
            all.add("ncpus f/t", Math.max(0, node.processors() - node.takenProcessors()) + "/" + node.processors());
            all.add("nmics f/t", "0/0");
            all.add("ngpus f/t", node.freeGpus() + "/" + node.gpus());
            all.add("jobs", new Attributes.Items(jobs.stream().map(facts::id).toList()));
        } else {
            all.add("OS", MISSING);
            all.add("hardware", MISSING);
            all.add("host", node.name());
            all.add("queue", MISSING);
            all.add("Memory", memory.isPresent() ? rough(memory.getAsLong()) : MISSING);
            all.add("ncpus", node.processors());
            all.add("nmics", 0);
            all.add("ngpus", node.gpus());
            all.add("comment", node.comment().orElse(MISSING));
        }
        return all;
    }

    static void print(Page page, List<Node> nodes, JobFacts facts, boolean withJobs) {
        int names = nodes.stream().mapToInt(node -> node.name().length()).reduce(NAME_WIDTH, Math::max);
        List<Column> columns = withJobs ? LOAD : CAPACITY;
        ToIntFunction<Column> width = column -> column.key().equals("host") ? names : column.width();
        if (withJobs) {
            page.add(" ".repeat(names + 1 + STATE_WIDTH + 2));
            page.add(columns.stream()
                            .map(column -> String.format("%-" + (column.width() + 1) + "s", column.upperTitle()))
                            .collect(Collectors.joining())
                            .stripTrailing())
                    .endLine();
        }
        page.left("vnode", names).left("state", STATE_WIDTH);
        columns.forEach(column -> page.left(column.title(), width.applyAsInt(column)));
        page.add(withJobs ? "jobs" : "comment").endLine();
        page.add("-".repeat(names) + " " + "-".repeat(STATE_WIDTH) + " ");
        columns.forEach(column -> page.add("-".repeat(width.applyAsInt(column)) + " "));
        page.add(withJobs ? "-------" : "---------").endLine();
        for (Node node : nodes) {
            Attributes summary = summary(node, facts, withJobs);
            page.left(node.name(), names).left(node.condition(), STATE_WIDTH);
            for (Column column : columns) {
                if (column.right()) {
                    page.whole(summary.text(column.key()), column.width());
                } else {
                    page.left(summary.text(column.key()), width.applyAsInt(column));
                }
            }
            page.add(withJobs ? numbers(node) : OsText.printable(summary.text("comment")))
                    .endLine();
        }
    }

    private static String numbers(Node node) {
        List<Job> jobs = node.state().jobsOn(node.name());
        return jobs.isEmpty()
                ? MISSING
                : jobs.stream().map(job -> job.id().toString()).collect(Collectors.joining(","));
    }

    /** Rounded down, so that a job which asks for what is shown as free fits. */
    private static String rough(long bytes) {
        return bytes >= 1L << 30
                ? (bytes >> 30) + "gb"
                : bytes >= 1L << 20 ? (bytes >> 20) + "mb" : (bytes >> 10) + "kb";
    }
}
