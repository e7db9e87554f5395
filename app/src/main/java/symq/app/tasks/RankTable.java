package symq.app.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.handler.shepherd.Spec;
import symq.model.resource.Ranks;
import symq.model.resource.Slice;
import symq.model.site.Distances;
import symq.model.site.Field;
import symq.model.site.Machine;
import symq.model.site.Site;
import symq.model.state.State;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Where a run file's processes are, by rank, as they are told it. Pure. */
record RankTable(List<Place> places, Distances distances, List<Site.Link> links) {
    /** Keeps the file near a megabyte: the whole table for up to 512 processes, and its first rows for more. */
    static final int MOST_DISTANCES = 512 * 512;

    /**
     * @param command which of the run file's lines of processes it is from, counted from 0
     * @param processor physical
     */
    record Place(
            int command,
            int processor,
            Field field,
            @Nullable Integer gpu) {}

    static RankTable of(State state, Ranks ranks, List<Slice> slices) {
        Map<Integer, Slice> byRank = new HashMap<>();
        slices.stream()
                .filter(slice -> !slice.processors().isEmpty())
                .forEach(slice -> byRank.put(slice.chunk(), slice));
        var places = new ArrayList<Place>();
        for (int command = 0; command < ranks.lines().size(); command++) {
            for (int copy = 0; copy < ranks.lines().get(command).count(); copy++) {
                places.add(place(state.machine(), command, requireNonNull(byRank.get(places.size()))));
            }
        }
        return new RankTable(places, state.machine().distances(), state.site().links());
    }

    private static Place place(Machine machine, int command, Slice slice) {
        int ofHost = slice.processors().getFirst();
        Field field = machine.fieldsOn(slice.host()).stream()
                .filter(candidate -> ofHost < candidate.firstProcessor() + candidate.processors())
                .findFirst()
                .orElseThrow(
                        () -> RunningJob.refusal("the site has just lost the processor of process " + slice.chunk()));
        return new Place(
                command,
                Distances.physical(field, ofHost),
                field,
                slice.gpus().isEmpty() ? null : slice.gpus().getFirst().device());
    }

    /** The sections that {@code native/relay/ranks.c} reads. */
    byte[] sections() {
        var spec = new Spec();
        for (int rank = 0; rank < places.size(); rank++) {
            Place place = places.get(rank);
            spec.add("section", "rank " + rank);
            spec.add("command", place.command());
            spec.addVariables(Map.of(
                    "SYMQ_RANK", Integer.toString(rank),
                    "PBS_VNODENUM", Integer.toString(rank),
                    "SYMQ_SIZE", Integer.toString(places.size()),
                    "SYMQ_PROCESSOR", Integer.toString(place.processor()),
                    "SYMQ_FIELD", place.field().name()));
        }
        return spec.toBytes();
    }

    /** The file that {@code $SYMQ_TOPOLOGY} names. */
    byte[] topology() {
        ObjectNode root = JsonMapper.shared().createObjectNode();
        ArrayNode processes = root.putArray("processes");
        for (Place place : places) {
            int rank = processes.size();
            processes
                    .addObject()
                    .put("rank", rank)
                    .put("processor", place.processor())
                    .put("field", place.field().name())
                    .put("host", place.field().host())
                    .put("gpu", place.gpu());
        }
        ArrayNode fields = root.putArray("fields");
        places.stream()
                .map(Place::field)
                .distinct()
                .forEach(field -> fields.addObject()
                        .put("name", field.name())
                        .put("host", field.host())
                        .put("first", field.firstPhysical())
                        .put("processors", field.processors())
                        .put("links", field.spec().traits().links()));
        ArrayNode between = root.putArray("links");
        links.forEach(link -> between.addArray().add(link.from()).add(link.to()));
        ArrayNode rows = root.putArray("distances");
        for (Place from : places.subList(0, Math.min(places.size(), MOST_DISTANCES / places.size()))) {
            int[] toAll = distances.from(from.processor());
            ArrayNode row = rows.addArray();
            places.forEach(to -> row.add(toAll[to.processor()]));
        }
        return (root + "\n").getBytes(UTF_8);
    }
}
