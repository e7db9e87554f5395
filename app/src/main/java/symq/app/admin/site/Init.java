package symq.app.admin.site;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import symq.app.admin.subcommand.SiteArgument;
import symq.app.admin.subcommand.Subcommand;
import symq.app.locate.Address;
import symq.cli.command.Failure;
import symq.model.User;
import symq.model.site.Site;
import symq.spool.disk.Account;
import symq.spool.disk.MountFlaws;
import symq.spool.disk.UserDatabase;

@Command(
        name = "init",
        description = "Make a spool, even where one has gone missing. An existing one is never overwritten.",
        footer = {
            "  symq init --config site.toml && symq start",
            "  sudo SYMQ_SPOOL=/srv/symq symq init --shared --owner symq"
        })
public final class Init extends Subcommand {
    @Option(names = "--config", paramLabel = "FILE", description = "The site file to put in force.")
    @Nullable
    String config;

    @Option(names = "--shared", description = "For many users: each job runs as whoever submitted it.")
    boolean shared;

    @Option(names = "--owner", paramLabel = "USER", description = "The service account that owns a shared spool.")
    @Nullable
    String owner;

    @Override
    public int run(Desk desk) {
        if (shared != (owner != null)) {
            throw new Failure(Failure.USAGE, "--shared and --owner USER go together; see symq init --help");
        }
        Site site = config == null ? Site.unconfigured() : SiteArgument.read(desk.session(), config);
        Path root = desk.address().root();
        boolean made = owner == null
                ? desk.spools().createPersonal(desk.address(), desk.session().user(), site)
                : desk.spools()
                        .createShared(
                                desk.address(),
                                serviceAccount(owner, desk.session().user()),
                                site);
        if (!made) {
            throw new Failure(
                    Failure.GENERAL, "there is a spool at %s already; symq apply changes its site".formatted(root));
        }
        desk.say(
                shared
                        ? "made a shared spool at %s; on each host, put that path in %s and run symq start as root"
                                .formatted(root, Address.SITE_FILE)
                        : "made a spool at %s; run symq start on each host".formatted(root));
        if (config != null) {
            LikelySlips.tell(desk.session(), config, site, shared);
        }
        MountFlaws.warning(root).ifPresent(desk.session()::complain);
        desk.untrackedJobs(desk.spool()).notice().ifPresent(desk.session()::complain);
        return 0;
    }

    private static Account serviceAccount(String name, User caller) {
        Account account = UserDatabase.named(name)
                .orElseThrow(() -> new Failure(
                        Failure.GENERAL, "there is no user %s; make one with useradd --system %1$s".formatted(name)));
        if (account.user().uid() == 0) {
            throw new Failure(
                    Failure.GENERAL, "--owner must be an account of its own, since file servers give root no rights");
        }
        if (caller.uid() != 0 && caller.uid() != account.user().uid()) {
            throw new Failure(Failure.GENERAL, "only root or %s can make a spool for %1$s".formatted(name));
        }
        return account;
    }
}
