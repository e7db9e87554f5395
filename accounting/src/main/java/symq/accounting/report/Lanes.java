package symq.accounting.report;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import symq.model.site.Field;

/** Where each processor lies down a Gantt chart: a lane for each field, or for several in a row on a large site. */
final class Lanes {
    private static final int MOST = 25;
    private static final double LEAST_HEIGHT = 20;
    /** The heat map's rows, shared out among the lanes. */
    private static final int ROWS = 80;

    /** Its top and height are pixels. */
    record Lane(String label, long processors, double top, double height, int firstRow, int rows) {}

    /** Neighbouring processors, numbered within their lane. */
    record Piece(Lane lane, long first, int count) {
        double top() {
            return lane.top() + lane.height() * first / lane.processors();
        }

        double height() {
            return lane.height() * count / lane.processors();
        }
    }

    private record Home(Field field, Lane lane, long first) {}

    final List<Lane> all = new ArrayList<>();
    final int fieldsEach;
    private final Map<String, List<Home>> byHost = new HashMap<>();
    private double height;
    private int rows;

    Lanes(List<Field> site) {
        List<Field> fields =
                site.stream().filter(field -> field.processors() > 0).toList();
        double total = (double) fields.stream().mapToLong(Field::processors).sum();
        fieldsEach = Math.max(1, Math.ceilDiv(fields.size(), MOST));
        for (int i = 0; i < fields.size(); i += fieldsEach) {
            List<Field> members = fields.subList(i, Math.min(fields.size(), i + fieldsEach));
            long processors = members.stream().mapToLong(Field::processors).sum();
            double share = processors / total;
            var lane = new Lane(
                    PageText.name(members.getFirst().name()) + (members.size() > 1 ? " …" : ""),
                    processors,
                    height,
                    Math.max(LEAST_HEIGHT, Math.rint(share * Math.clamp(total * 24, 72, 400))),
                    rows,
                    (int) Math.min(processors, Math.max(1, Math.round(share * ROWS))));
            long first = 0;
            for (Field field : members) {
                byHost.computeIfAbsent(field.host(), _ -> new ArrayList<>()).add(new Home(field, lane, first));
                first += field.processors();
            }
            all.add(lane);
            height += lane.height();
            rows += lane.rows();
        }
    }

    double height() {
        return height;
    }

    int rows() {
        return rows;
    }

    /** Leaves out processors that the site no longer has. */
    List<Piece> piecesOf(ChartedRun run) {
        var pieces = new ArrayList<Piece>();
        for (ChartedRun.Block block : run.blocks()) {
            for (Home home : byHost.getOrDefault(block.host(), List.of())) {
                int from = Math.max(0, block.first() - home.field().firstProcessor());
                int to = Math.min(
                        home.field().processors(),
                        block.first() + block.count() - home.field().firstProcessor());
                if (from >= to) {
                    continue;
                }
                var piece = new Piece(home.lane(), home.first() + from, to - from);
                Piece last = pieces.isEmpty() ? null : pieces.getLast();
                if (last != null && last.lane().equals(piece.lane()) && last.first() + last.count() == piece.first()) {
                    piece = new Piece(
                            last.lane(), last.first(), pieces.removeLast().count() + piece.count());
                }
                pieces.add(piece);
            }
        }
        return pieces;
    }
}
