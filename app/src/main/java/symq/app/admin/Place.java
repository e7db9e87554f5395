package symq.app.admin;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import symq.app.resident.Session;
import symq.app.simulate.IdleSite;
import symq.cli.command.Failure;
import symq.model.State;
import symq.model.site.FieldSpec;
import symq.model.site.Site;
import symq.runfile.SourceException;
import symq.spool.Ticker;

@Command(
        name = "place",
        description = "Show where a run file or an application would go on an idle site. Needs no spool.",
        footer = {"  symq place --config site.toml job.run", "  symq place --config site.toml job.run --json"})
final class Place extends Subcommand {
    @Parameters(paramLabel = "INPUT", description = "A run file, or an application in XML.")
    String input = "";

    @Option(names = "--config", required = true, paramLabel = "FILE", description = "The site file.")
    String config = "";

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Option(names = "--mpi", description = "Print the configuration file for mpiexec.")
    boolean mpi;

    @Override
    int run(Desk desk) {
        if (json && mpi) {
            throw new Failure(Failure.USAGE, "give --json or --mpi, not both");
        }
        Session session = desk.session();
        State state = IdleSite.of(sized(SiteArgument.read(session, config)), Ticker.SYSTEM.now());
        try {
            session.print(place(session, state));
            return 0;
        } catch (IOException failure) {
            throw new Failure(Failure.GENERAL, "cannot read " + input + ": " + failure.getMessage());
        } catch (SourceException malformed) {
            throw new Failure(Failure.GENERAL, String.valueOf(malformed.getMessage()));
        }
    }

    private String place(Session session, State state) throws IOException {
        throw new Failure(Failure.GENERAL, "cannot place " + input + ": its kind is unknown");
    }

    private Site sized(Site site) {
        if (site.fields().isEmpty()) {
            throw new Failure(Failure.GENERAL, config + " has no [[field]]; symq discover prints those of a host");
        }
        for (FieldSpec field : site.fields()) {
            if (field.processors() == null) {
                throw new Failure(
                        Failure.GENERAL,
                        "%s: field %s needs processors, since there is no host to ask".formatted(config, field.name()));
            }
        }
        return site;
    }
}
