package symq.app.admin.hosts;

import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import symq.app.admin.subcommand.Subcommand;
import symq.app.liveness.HostRole;
import symq.cli.command.Failure;
import symq.model.Limits;
import symq.model.host.Pulse;
import symq.model.request.Request;
import symq.model.state.State;
import symq.spool.Spool;
import symq.spool.hosts.Startups;

@Command(
        name = "remove",
        description = "Forget a host that is stopped or dead, has no jobs, and is not in the site file.",
        footer = {"  symq remove node3"})
public final class Remove extends Subcommand {
    @Parameters(paramLabel = "HOST")
    String host = "";

    @Override
    public int run(Desk desk) {
        Spool spool = desk.spool();
        State state = spool.ledger().refresh();
        var manager = new HostRole(host, Startups.Role.MANAGER);
        Optional<Pulse> pulse = Limits.isName(host) ? manager.pulse(spool.hostFiles()) : Optional.empty();
        // The ledger knows only hosts that have had a handler.
        if (state.host(host).isPresent()
                || pulse.isEmpty()
                || !state.mayWrite(desk.session().user())) {
            desk.ask(new Request.RemoveHost(host));
        } else if (HostRole.alive(
                        Map.of(manager, pulse.get()),
                        spool.hostFiles(),
                        state.site().settings())
                .isEmpty()) {
            spool.forgetHost(host);
        } else {
            throw new Failure(Failure.GENERAL, host + " is up and would join again; run symq stop there first");
        }
        desk.say(host + " removed");
        return 0;
    }
}
