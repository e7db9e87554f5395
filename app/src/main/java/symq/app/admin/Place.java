package symq.app.admin;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import symq.app.place.Seating;
import symq.app.resident.Session;
import symq.app.simulate.IdleSite;
import symq.cli.command.Failure;
import symq.model.State;
import symq.model.job.Resources;
import symq.model.site.FieldSpec;
import symq.model.site.Site;
import symq.planner.placement.Room;
import symq.runfile.RunFile;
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
        RunFile file = RunFile.parse(input, session.read(input, 0, RunFile.MOST_BYTES + 1));
        Resources request = file.resources();
        if (!file.ranks().withGpu().isEmpty()
                || file.ranks().lines().stream()
                        .anyMatch(line -> line.wish() != null || !line.pins().isEmpty())) {
            throw new Failure(Failure.GENERAL, "cannot place pins, wishes or GPU tasks");
        }
        Seating seating = Seating.of(
                file,
                state.machine(),
                Room.idle(state)
                        .place(request, _ -> true)
                        .orElseThrow(() -> new Failure(Failure.GENERAL, input + " does not fit the site")));
        return mpi ? seating.mpiConfig() : seating.json();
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
