package symq.qmgr.top;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.qmgr.terminal.Capabilities;

/** The fields, with a cell for each processor and GPU. Only the rows that are asked for are drawn. */
final class FieldMap {
    private static final int LONGEST_LABEL = 20;
    private static final int GPUS_IN_A_ROW = 8;
    private static final int SHORTEST_CONDITION = 8;
    private static final int SHORTEST_EQUIPMENT = 8;
    private static final int GAP = 2;
    private static final String GPU = " gpu ";

    /** A field's row: a large field has several. */
    private record Piece(Tile tile, int row) {}

    private final Scene scene;
    private final Canvas canvas;
    private final int cellWidth;
    private final int labelWidth;
    private final int processorsInARow;
    private final int cellsEnd;
    private final int pieceWidth;
    private final int abreast;
    private final List<Piece> pieces = new ArrayList<>();

    /** The one with the widest cells that fits into so many rows, with the fields' equipment; or else the densest. */
    static FieldMap fitting(Scene scene, Canvas canvas, int rows) {
        int equipment = Math.min(
                canvas.columns() / 2,
                most(
                        scene,
                        tile -> tile.equipment().isEmpty()
                                ? 0
                                : GAP + tile.equipment().length()));
        for (int cellWidth = 3; cellWidth > (equipment == 0 ? 1 : 0); cellWidth--) {
            var map = new FieldMap(scene, canvas, cellWidth, equipment, rows);
            if (map.rows() <= rows && map.pieces.size() == scene.tiles().size()) {
                return map;
            }
        }
        return new FieldMap(scene, canvas, 1, 0, rows);
    }

    private FieldMap(Scene scene, Canvas canvas, int cellWidth, int equipmentWidth, int rows) {
        this.scene = scene;
        this.canvas = canvas;
        this.cellWidth = cellWidth;
        labelWidth = labelWidth(scene, canvas);
        int gpus = Math.min(GPUS_IN_A_ROW, most(scene, tile -> tile.gpus().size()));
        int besideProcessors = labelWidth + 1 + (gpus == 0 ? 0 : GPU.length() + gpus * cellWidth);
        int fixed = besideProcessors
                + equipmentWidth
                + most(scene, tile -> tile.condition().isEmpty() ? 0 : SHORTEST_CONDITION + 1);
        int room = Math.max(1, (canvas.columns() - fixed) / cellWidth);
        int largest = Math.max(1, most(scene, tile -> tile.processors().size()));
        processorsInARow = largest <= room ? largest : room < 8 ? room : room / 8 * 8;
        cellsEnd = besideProcessors + processorsInARow * cellWidth;
        for (Tile tile : scene.tiles()) {
            int needed = Math.max(
                    Math.ceilDiv(tile.processors().size(), processorsInARow),
                    Math.ceilDiv(tile.gpus().size(), GPUS_IN_A_ROW));
            IntStream.range(0, Math.max(1, needed)).forEach(row -> pieces.add(new Piece(tile, row)));
        }
        boolean oneColumn =
                pieces.size() <= rows || pieces.size() > scene.tiles().size();
        abreast = oneColumn ? 1 : Math.max(1, (canvas.columns() + GAP) / (fixed + processorsInARow * cellWidth + GAP));
        pieceWidth = (canvas.columns() + GAP) / abreast - GAP;
    }

    static int labelWidth(Scene scene, Canvas canvas) {
        return Math.min(
                Math.min(LONGEST_LABEL, canvas.columns() / 4),
                most(scene, tile -> tile.label().length()));
    }

    int rows() {
        return Math.ceilDiv(pieces.size(), abreast);
    }

    /** Where a job's first field is; 0 if it has none. */
    int rowOf(JobId job) {
        var busy = new Tile.Cell(Tile.Use.BUSY, job);
        return IntStream.range(0, pieces.size())
                        .filter(at -> pieces.get(at).row() == 0
                                && pieces.get(at).tile().processors().contains(busy))
                        .findFirst()
                        .orElse(0)
                / abreast;
    }

    List<Line> lines(int first, int count, @Nullable JobId selected) {
        var lines = new ArrayList<Line>();
        for (int row = first; row < rows() && lines.size() < count; row++) {
            Line line = canvas.line();
            List<Piece> inRow = part(pieces, row, abreast);
            for (int column = 0; column < inRow.size(); column++) {
                draw(line.padTo(column * (pieceWidth + GAP), Style.PLAIN), inRow.get(column), selected);
            }
            lines.add(line);
        }
        return lines;
    }

    private void draw(Line line, Piece piece, @Nullable JobId selected) {
        Tile tile = piece.tile();
        int start = line.width();
        line.cell(
                        piece.row() == 0 ? tile.label() : "",
                        labelWidth,
                        tile.idle() == Tile.Use.FREE ? Style.PLAIN : style(tile.idle()))
                .add(" ");
        part(tile.processors(), piece.row(), processorsInARow).forEach(cell -> draw(line, cell, selected));
        List<Tile.Cell> gpus = part(tile.gpus(), piece.row(), GPUS_IN_A_ROW);
        if (!gpus.isEmpty()) {
            line.add(GPU, Style.FAINT);
            gpus.forEach(cell -> draw(line, cell, selected));
        }
        if (piece.row() == 0 && !tile.condition().isEmpty()) {
            Style style = style(tile.idle() == Tile.Use.FREE ? Tile.Use.RESERVED : tile.idle());
            int room = start + pieceWidth - line.width() - 1;
            line.add(" ")
                    .cell(
                            tile.condition(),
                            tile.equipment().isEmpty() ? room : Math.min(room, Glyphs.width(tile.condition())),
                            style);
        }
        int from = Math.max(line.width(), start + cellsEnd) + GAP;
        if (piece.row() == 0
                && !tile.equipment().isEmpty()
                && start + pieceWidth - from
                        >= Math.min(SHORTEST_EQUIPMENT, tile.equipment().length())) {
            line.padTo(from, Style.PLAIN).cell(tile.equipment(), start + pieceWidth - from, Style.FAINT);
        }
    }

    private void draw(Line line, Tile.Cell cell, @Nullable JobId selected) {
        JobId job = cell.job();
        String glyph = job != null && cell.use() == Tile.Use.BUSY
                ? scene.letter(job)
                : glyph(cell.use(), canvas.capabilities());
        Style style = job == null ? style(cell.use()) : Style.fill(scene.ink(job));
        if (job != null && job.equals(selected)) {
            style = style.marked();
        }
        String after = cell.more() ? "+" : " ";
        if (job != null && cell.use() == Tile.Use.IDLE && cellWidth > 1) {
            // There is room to say whose it is, too.
            after = glyph;
            glyph = scene.letter(job);
        }
        line.add((cellWidth > 2 ? " " : "") + glyph + (cellWidth > 1 ? after : ""), style);
    }

    static String glyph(Tile.Use use, Capabilities capabilities) {
        return switch (use) {
            case FREE -> capabilities.unicode() ? "·" : ".";
            case BUSY, KEPT -> "-";
            case IDLE -> "~";
            case FOREIGN -> "?";
            case RESERVED -> "=";
            case OFFLINE -> "/";
            case DOWN -> "!";
        };
    }

    static Style style(Tile.Use use) {
        return switch (use) {
            case FREE, BUSY, KEPT -> Style.FAINT;
            case RESERVED -> Style.RESERVED;
            case IDLE, FOREIGN, OFFLINE -> Style.WARNING;
            case DOWN -> Style.BAD;
        };
    }

    static <T> List<T> part(List<T> all, int number, int size) {
        return all.subList(Math.min(all.size(), number * size), Math.min(all.size(), (number + 1) * size));
    }

    private static int most(Scene scene, ToIntFunction<Tile> measure) {
        return scene.tiles().stream().mapToInt(measure).max().orElse(0);
    }
}
