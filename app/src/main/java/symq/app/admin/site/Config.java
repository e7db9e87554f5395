package symq.app.admin.site;

import picocli.CommandLine.Command;
import symq.app.admin.subcommand.Subcommand;
import symq.sitefile.SiteText;

@Command(
        name = "config",
        description = "Print the site file in force, with the hosts that joined by themselves.",
        footer = {"  symq config > site.toml"})
public final class Config extends Subcommand {
    @Override
    public int run(Desk desk) {
        desk.session().print(SiteText.render(desk.spool().ledger().refresh()));
        return 0;
    }
}
