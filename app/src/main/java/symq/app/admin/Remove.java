package symq.app.admin;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import symq.model.request.Request;

@Command(
        name = "remove",
        description = "Forget a host that is stopped or dead, has no jobs, and is not in the site file.",
        footer = {"  symq remove node3"})
final class Remove extends Subcommand {
    @Parameters(paramLabel = "HOST")
    String host = "";

    @Override
    int run(Desk desk) {
        desk.ask(new Request.RemoveHost(host));
        desk.say(host + " removed");
        return 0;
    }
}
