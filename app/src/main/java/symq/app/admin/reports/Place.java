package symq.app.admin.reports;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import symq.app.admin.subcommand.NamedFiles;
import symq.app.admin.subcommand.SiteArgument;
import symq.app.admin.subcommand.Subcommand;
import symq.app.place.ApplicationDrawing;
import symq.app.place.Seating;
import symq.app.place.SeatingDrawing;
import symq.app.session.Session;
import symq.app.simulate.IdleSite;
import symq.cli.command.Failure;
import symq.cli.wording.MisfitWords;
import symq.model.Limits;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.model.state.State;
import symq.planner.placement.Feasibility;
import symq.planner.placement.Room;
import symq.runfile.Pragmas;
import symq.runfile.RunFile;
import symq.runfile.SourceException;
import symq.runfile.application.ApplicationFile;
import symq.spool.store.Ticker;

@Command(
        name = "place",
        description = "Show where a run file or an application would go on an idle site. Needs no spool.",
        footer = {"  symq place --config site.toml job.run", "  symq place --config site.toml job.run --json"})
public final class Place extends Subcommand {
    @Parameters(paramLabel = "INPUT", description = "A run file, or an application in XML.")
    String input = "";

    @Option(names = "--config", required = true, paramLabel = "FILE", description = "The site file.")
    String config = "";

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Option(names = "--mpi", description = "Print the configuration file for mpiexec.")
    boolean mpi;

    @Option(
            names = "--pragmas",
            paramLabel = "SOURCE",
            description = "Read resource pragmas from C, C++, CUDA or Fortran source. May be repeated.")
    List<String> pragmas = new ArrayList<>();

    @Option(
            names = {"-q", "--queue"},
            paramLabel = "NAME",
            description = "Use this queue's fields, and not the default queue's.")
    @Nullable
    String queue;

    @Override
    public int run(Desk desk) {
        if (json && mpi) {
            throw new Failure(Failure.USAGE, "give --json or --mpi, not both");
        }
        Session session = desk.session();
        State state = IdleSite.of(sized(SiteArgument.read(session, config)), Ticker.SYSTEM.now());
        try {
            session.print(place(session, state));
            return 0;
        } catch (SourceException malformed) {
            return Failure.at(Failure.GENERAL, malformed).report(session);
        }
    }

    private String place(Session session, State state) {
        if (ApplicationFile.isNamedLikeOne(input)) {
            if (mpi || !pragmas.isEmpty() || queue != null) {
                throw new Failure(Failure.USAGE, "--mpi, --pragmas and --queue are for run files");
            }
            var drawing = ApplicationDrawing.of(
                    ApplicationFile.parse(input, NamedFiles.read(session, input, Limits.APPLICATION_BYTES)), state);
            return json ? drawing.json() : drawing.text();
        }
        RunFile file = RunFile.parse(input, NamedFiles.read(session, input, RunFile.MOST_BYTES));
        for (String source : pragmas) {
            file = file.with(Pragmas.ofSource(source, NamedFiles.read(session, source, Pragmas.MOST_BYTES)));
        }
        Seating seating = seat(file, state);
        return json ? seating.json() : mpi ? seating.mpiConfig() : SeatingDrawing.of(seating);
    }

    private Seating seat(RunFile file, State state) {
        String named = queue;
        QueueSpec spec = named == null
                ? state.site().defaultQueue()
                : state.queue(named).orElseThrow(() -> new Failure(Failure.GENERAL, config + " has no queue " + named));
        Resources request = Feasibility.withGpuCount(state.machine(), spec, file.resources());
        Feasibility.misfit(state, spec, request).ifPresent(why -> {
            throw file.explain(why, MisfitWords.problem(why))
                    .orElseGet(() -> new SourceException(input, MisfitWords.of(why)));
        });
        List<Slice> slices = Room.idle(state)
                .place(request, Feasibility.fieldsOf(spec, Set.of()))
                .orElseThrow();
        return Seating.of(file, state.machine(), slices);
    }

    private Site sized(Site site) {
        if (site.fields().isEmpty()) {
            throw new Failure(Failure.GENERAL, config + " has no [[field]]; symq discover prints those of a host");
        }
        var _ = SiteArgument.declaredProcessors(site, config);
        return site;
    }
}
