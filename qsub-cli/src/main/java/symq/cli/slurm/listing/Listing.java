package symq.cli.slurm.listing;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Digits;
import symq.cli.command.Failure;
import symq.cli.slurm.command.Clusters;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.slurm.view.TimeFormat;
import symq.cli.status.layout.Page;
import symq.model.state.State;
import symq.model.text.Names;

/** What squeue and sinfo do alike around their rows: the lines above them, other clusters, and repeating. */
public record Listing(Caller caller, Cluster cluster, Arguments arguments) {
    private static final Duration POLL = Duration.ofMillis(250);

    public static void declare(SlurmSyntax.Builder syntax) {
        syntax.option("o:format", "FORMAT", "the columns, each as %[[.]WIDTH]LETTER, with any text between them")
                .option("O:Format", "FIELDS", "the columns, each as NAME[:[.][WIDTH][SUFFIX]], with commas between")
                .option("S:sort", "LETTERS", "sort by these fields of --format; - before one reverses it")
                .flag("l:long", "more columns")
                .flag("h:noheader", "print no heading")
                .option("i:iterate", "SECONDS", "list again so often, until interrupted")
                .option("M:clusters", "NAMES", "must be this site, or all")
                .alias("cluster", "clusters")
                .variable("SLURM_CLUSTERS", "clusters")
                .flag("a:all", "ignored: nothing is hidden")
                .flag("hide", "ignored")
                .flag("local", "ignored: there is one cluster")
                .flag("federation", "ignored")
                .flag("v:verbose", "ignored")
                .unsupported("json", "use --format, or qstat -f -F json and pbsnodes -a -F json")
                .unsupported("yaml", "use --format, or qstat -f -F json and pbsnodes -a -F json");
    }

    /** Those of a list with commas, less any that are empty. */
    public static List<String> items(String list) {
        return Stream.of(list.split(",", -1)).filter(item -> !item.isEmpty()).toList();
    }

    /** Lists once, or for ever with {@code --iterate}. Gives the exit status. */
    public int run(IntSupplier listOnce) {
        if (arguments.has("--format") && arguments.has("--long")) {
            caller.complain(
                    "fatal: Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.");
            return Failure.GENERAL;
        }
        Optional<Duration> pause = arguments.value("--iterate").map(Listing::seconds);
        if (pause.isEmpty()) {
            return listOnce.getAsInt();
        }
        while (true) {
            var _ = listOnce.getAsInt();
            caller.print("\n");
            caller.resumeWith("");
            Instant next = cluster.now().plus(pause.get());
            for (Duration left = pause.get(); left.isPositive(); left = Duration.between(cluster.now(), next)) {
                cluster.awaitChange(cluster.state(), left.compareTo(POLL) < 0 ? left : POLL);
                caller.flush();
            }
        }
    }

    private static Duration seconds(String text) {
        return Duration.ofSeconds(Digits.atLeast(text, 1)
                .orElseThrow(() -> new Failure(
                        Failure.GENERAL, "--iterate=" + Names.brief(text) + ": expected 1 or more seconds")));
    }

    /** A page that begins with the time and the cluster's name, where the options call for those. */
    public Page open(State state, TimeFormat times) {
        String site = state.site().name();
        Clusters.require(arguments, site);
        var page = new Page(caller);
        if (!arguments.has("--noheader")) {
            arguments
                    .anyOf("--long", "--iterate")
                    .ifPresent(_ -> page.add(times.heading()).endLine());
            arguments
                    .value("--clusters")
                    .ifPresent(_ -> page.add("CLUSTER: " + site).endLine());
        }
        return page;
    }

    /** As in Slurm, the heading comes before any error in finding the rows. */
    public <T> void print(Page page, RowFormat<T> format, Supplier<Stream<T>> rows) {
        if (!arguments.has("--noheader")) {
            format.printHeading(page);
        }
        page.send();
        rows.get().forEachOrdered(row -> format.printRow(page, row));
        page.send();
    }
}
