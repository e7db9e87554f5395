package symq.app.admin.hosts;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import symq.app.admin.subcommand.Subcommand;
import symq.model.request.Request;
import symq.model.site.Host;

@Command(
        name = "undrain",
        description = "Let a host take jobs again. Those that were suspended to vacate it go on.",
        footer = {"  symq undrain desk1"})
public final class Undrain extends Subcommand {
    @Parameters(paramLabel = "HOST")
    String host = "";

    @Override
    public int run(Desk desk) {
        desk.ask(new Request.SetOffline(host, null, false));
        boolean up = desk.spool()
                .ledger()
                .refresh()
                .host(host)
                .filter(Host::takesJobs)
                .isPresent();
        desk.say(host + (up ? " takes jobs" : " takes jobs once it is up"));
        return 0;
    }
}
