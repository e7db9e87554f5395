package symq.app.admin.hosts;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import symq.app.admin.subcommand.Subcommand;
import symq.model.request.Request;
import symq.model.site.Host;
import symq.model.state.State;

@Command(
        name = "undrain",
        description = "Let a host, or one of its GPUs, take jobs again. Those that were suspended to vacate it go on.",
        footer = {"  symq undrain desk1", "  symq undrain node3 --gpu 2"})
public final class Undrain extends Subcommand {
    @Parameters(paramLabel = "HOST")
    String host = "";

    @Option(
            names = "--gpu",
            paramLabel = "N",
            description = "This card, and not the host. A card stays drained until it is named.")
    @Nullable
    Integer gpu;

    @Override
    public int run(Desk desk) {
        if (gpu != null) {
            desk.ask(new Request.DrainGpu(host, gpu, false));
            desk.say("GPU %d of %s may take jobs".formatted(gpu, host));
            return 0;
        }
        desk.ask(new Request.SetOffline(host, null, false));
        State state = desk.spool().ledger().refresh();
        boolean up = state.host(host).filter(Host::takesJobs).isPresent();
        desk.say(host + (up ? " takes jobs" : " takes jobs once it is up"));
        state.machine().fieldsOn(host).stream()
                .flatMap(field -> field.drainedGpus().keySet().stream())
                .sorted()
                .forEach(
                        device -> desk.say("GPU %d is still drained; add --gpu %1$d to put it back".formatted(device)));
        return 0;
    }
}
