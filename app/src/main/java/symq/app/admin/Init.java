package symq.app.admin;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import symq.cli.command.Failure;
import symq.model.site.Site;
import symq.spool.Founding;

@Command(
        name = "init",
        description = "Make a spool. An existing one is never overwritten.",
        footer = {"  symq init --config site.toml && symq start"})
final class Init extends Subcommand {
    @Option(names = "--config", paramLabel = "FILE", description = "The site file to put in force.")
    @Nullable
    String config;

    @Override
    int run(Desk desk) {
        Site site = config == null ? Site.unconfigured() : SiteArgument.read(desk.session(), config);
        Path root = desk.address().root();
        if (!desk.spools().create(desk.address(), new Founding(desk.session().user(), false, site))) {
            throw new Failure(
                    Failure.GENERAL, "there is a spool at %s already; symq apply changes its site".formatted(root));
        }
        desk.say("made a spool at %s; run symq start on each host".formatted(root));
        return 0;
    }
}
