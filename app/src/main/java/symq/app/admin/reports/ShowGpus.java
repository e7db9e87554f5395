package symq.app.admin.reports;

import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import symq.accounting.gpus.GpuStatus;
import symq.accounting.gpus.GpuSurvey;
import symq.app.admin.subcommand.Subcommand;
import symq.app.cluster.SpoolCluster;
import symq.cli.Cluster;
import symq.cli.status.gpus.GpuJson;
import symq.cli.status.gpus.GpuTable;
import symq.model.state.State;

@Command(
        name = "gpus",
        description = "Show each GPU: its state, memory and utilisation, who holds it, and who leaves it idle.",
        footer = {"  symq gpus", "  symq gpus --json | jq '.gpus[] | select(.state == \"free\")'"})
public final class ShowGpus extends Subcommand {
    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    public int run(Desk desk) {
        Cluster cluster = new SpoolCluster(desk.session(), desk.spools());
        State state = cluster.hostsToShow();
        List<GpuStatus> cards = GpuSurvey.of(state, cluster::report);
        if (json) {
            desk.session().print(GpuJson.of(cards, state.site().name()));
        } else if (cards.isEmpty()) {
            desk.say("This site has no GPUs. symq discover shows what this host has.");
        } else {
            GpuTable.rows(cards).forEach(row -> desk.say(row.text()));
            desk.say("");
            desk.say(GpuTable.summary(cards));
        }
        return 0;
    }
}
