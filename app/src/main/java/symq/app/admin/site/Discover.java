package symq.app.admin.site;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import symq.app.admin.subcommand.NamedFiles;
import symq.app.admin.subcommand.Subcommand;
import symq.app.discover.HostText;
import symq.app.discover.Lstopo;
import symq.app.discover.Speed;
import symq.app.session.Session;
import symq.cli.command.Failure;
import symq.handler.hardware.Discovery;
import symq.handler.hardware.Survey;
import symq.model.Limits;
import symq.model.text.Names;

@Command(
        name = "discover",
        description = "Print this host, or one that lstopo saved, as site-file text. Needs no spool.",
        footer = {"  symq discover --benchmark >> site.toml", "  symq discover node7.xml"})
public final class Discover extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "FILE", description = "From lstopo --of xml; - for stdin.")
    @Nullable
    String file;

    @Option(names = "--host", paramLabel = "NAME", description = "Default: the name in FILE, else this host's.")
    @Nullable
    String host;

    @Option(names = "--benchmark", description = "Measure this host's speed, in two seconds.")
    boolean benchmark;

    @Override
    public int run(Desk desk) {
        if (benchmark && file != null) {
            throw new Failure(
                    Failure.USAGE, "--benchmark measures this host, not a file's; run it there, without FILE");
        }
        Lstopo.Saved found = file == null
                ? here(desk.session())
                : Lstopo.parse(file, NamedFiles.readOrStdin(desk.session(), file, Lstopo.MAX_FILE_BYTES));
        String name = host != null
                ? host
                : requireNonNullElse(found.host(), desk.address().host());
        if (!Limits.isName(name)) {
            throw new Failure(
                    Failure.USAGE,
                    "a host cannot be named '%s'; give --host with %s".formatted(Names.brief(name), Limits.NAME_RULE));
        }
        Double speed = benchmark ? Double.valueOf(Speed.measure()) : null;
        desk.session().print(HostText.render(name, found.hardware(), found.cpuNumbers(), speed));
        return 0;
    }

    private static Lstopo.Saved here(Session session) {
        Survey survey = Discovery.survey(session.environment(), trouble -> session.complain("warning: " + trouble));
        return new Lstopo.Saved(null, survey.hardware(), survey.allowedCpus());
    }
}
