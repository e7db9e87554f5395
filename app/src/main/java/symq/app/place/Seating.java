package symq.app.place;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.handler.environment.MpiConfig;
import symq.model.resource.Slice;
import symq.model.site.Distances;
import symq.model.site.Machine;
import symq.runfile.RunFile;
import tools.jackson.databind.json.JsonMapper;

/** A run file's processes, each on its processor. */
public record Seating(RunFile file, Machine machine, List<Seat> seats) {
    /** The names are those of the JSON. */
    public record Seat(
            int rank,
            String program,
            int processor,
            String field,
            String host,
            @Nullable Integer gpu) {}

    public static Seating of(RunFile file, Machine machine, List<Slice> slices) {
        List<List<String>> commands = file.commands();
        List<Seat> seats = slices.stream()
                .filter(slice -> !slice.processors().isEmpty())
                .map(slice -> new Seat(
                        slice.chunk(),
                        commands.get(slice.chunk()).getFirst(),
                        Distances.physical(
                                machine.fieldsOf(List.of(slice)).getFirst(),
                                slice.processors().getFirst()),
                        slice.field(),
                        slice.host(),
                        slice.gpus().isEmpty() ? null : slice.gpus().getFirst().device()))
                .toList();
        return new Seating(file, machine, seats);
    }

    public String json() {
        return JsonMapper.shared().writeValueAsString(Map.of("processes", seats)) + "\n";
    }

    public String mpiConfig() {
        return MpiConfig.text(seats.stream().map(Seat::host).toList(), file.commands());
    }
}
