package symq.app.place;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import symq.model.resource.Ranks;
import symq.model.site.Field;
import symq.model.site.FieldLinks;
import symq.model.text.Names;
import symq.model.text.OsText;
import symq.runfile.RunFile;

/** Draws the fields that a run file takes, with each process on its processor, and lists the wishes missed. */
public final class SeatingDrawing {
    /** Of a field that is no mesh or torus. */
    private static final int COLUMNS = 8;

    private static final int MOST_LISTED = 20;

    private record Miss(Seating.Seat seat, int line, int anchor, int hops, int wished) {}

    private final Seating seating;
    private final Map<Integer, Seating.Seat> byProcessor = new HashMap<>();
    private final Map<Integer, Miss> misses = new LinkedHashMap<>();
    private final StringBuilder text = new StringBuilder();
    private int wishes;

    private SeatingDrawing(Seating seating) {
        this.seating = seating;
        seating.seats().forEach(seat -> byProcessor.put(seat.processor(), seat));
    }

    public static String of(Seating seating) {
        var drawing = new SeatingDrawing(seating);
        drawing.measure();
        drawing.drawFields();
        drawing.listLines();
        drawing.listMisses();
        return drawing.text.toString();
    }

    private void measure() {
        int rank = 0;
        int anchor = -1;
        int[] row = {};
        for (Ranks.Line line : seating.file().ranks().lines()) {
            Ranks.Wish wish = line.wish();
            if (wish != null) {
                int own = requireNonNullElse(
                        wish.anchor(), seating.seats().getFirst().processor());
                row = own == anchor ? row : seating.machine().distances().from(own);
                anchor = own;
                wishes += line.count();
                for (Seating.Seat seat : seating.seats().subList(rank, rank + line.count())) {
                    if (row[seat.processor()] > wish.hops()) {
                        misses.put(
                                seat.rank(), new Miss(seat, line.number(), anchor, row[seat.processor()], wish.hops()));
                    }
                }
            }
            rank += line.count();
        }
    }

    private void drawFields() {
        Set<String> used = seating.seats().stream().map(Seating.Seat::field).collect(Collectors.toSet());
        List<Field> fields = seating.machine().fields();
        fields.stream().filter(field -> used.contains(field.name())).forEach(this::draw);
        say("Each cell is processor:process" + (seating.file().ranks().withGpu().isEmpty() ? "" : "; gN is its GPU")
                + (misses.isEmpty() ? "" : "; ! marks a missed wish") + ".");
        List<String> unused = fields.stream()
                .map(Field::name)
                .filter(name -> !used.contains(name))
                .toList();
        if (!unused.isEmpty()) {
            say("Fields not used: " + Names.some(unused, MOST_LISTED) + ".");
        }
        say("");
    }

    private void draw(Field field) {
        String links = field.spec().traits().links();
        int gpus = field.gpus().size();
        say("field " + field.name() + " on " + field.host()
                + (links == null ? "" : ", " + links)
                + (gpus == 0 ? "" : ", " + count(gpus, "GPU", "GPUs"))
                + (field.spec().exclusive() ? ", taken whole" : ""));
        int columns =
                FieldLinks.of(field) instanceof FieldLinks.Grid grid && grid.rows() > 1 ? grid.columns() : COLUMNS;
        int digits =
                String.valueOf(field.firstPhysical() + field.processors() - 1).length();
        List<String> cells = IntStream.range(field.firstPhysical(), field.firstPhysical() + field.processors())
                .mapToObj(processor ->
                        " ".repeat(digits - String.valueOf(processor).length()) + cell(processor))
                .toList();
        int width = cells.stream().mapToInt(String::length).max().orElse(0);
        for (int first = 0; first < cells.size(); first += columns) {
            say(cells.subList(first, Math.min(cells.size(), first + columns)).stream()
                    .map(cell -> "  " + cell + " ".repeat(width - cell.length() + 1))
                    .collect(Collectors.joining())
                    .stripTrailing());
        }
        say("");
    }

    private String cell(int processor) {
        Seating.Seat seat = byProcessor.get(processor);
        return seat == null
                ? processor + ":."
                : processor + ":" + seat.rank() + (seat.gpu() == null ? "" : " g" + seat.gpu())
                        + (misses.containsKey(seat.rank()) ? "!" : "");
    }

    private void listLines() {
        int rank = 0;
        for (RunFile.Line line : seating.file().lines()) {
            Ranks.Line asked = line.placement();
            int last = rank + asked.count() - 1;
            Ranks.Wish wish = asked.wish();
            say((last == rank ? "process " + rank : "processes " + rank + "-" + last) + ": "
                    + line.words().getFirst()
                    + (asked.pins().isEmpty() ? "" : ", pinned")
                    + (wish == null
                            ? ""
                            : ", wished within " + count(wish.hops(), "hop", "hops") + " of "
                                    + (wish.anchor() == null ? "process 0" : "processor " + wish.anchor())));
            rank = last + 1;
        }
    }

    private void listMisses() {
        if (misses.isEmpty()) {
            text.append(wishes == 0 ? "" : "Every wish is met.\n");
            return;
        }
        long beyond = misses.values().stream()
                .mapToLong(miss -> miss.hops() - miss.wished())
                .sum();
        say("Missed %d of %s, by %s in all:"
                .formatted(misses.size(), count(wishes, "wish", "wishes"), count(beyond, "hop", "hops")));
        misses.values().stream()
                .limit(MOST_LISTED)
                .forEach(miss -> say("  line %d: process %d is %s from processor %d, not %d"
                        .formatted(
                                miss.line(),
                                miss.seat().rank(),
                                count(miss.hops(), "hop", "hops"),
                                miss.anchor(),
                                miss.wished())));
        if (misses.size() > MOST_LISTED) {
            say("  and " + (misses.size() - MOST_LISTED) + " more");
        }
    }

    private void say(String line) {
        text.append(OsText.printable(line)).append('\n');
    }

    private static String count(long number, String one, String many) {
        return number + " " + (number == 1 ? one : many);
    }
}
