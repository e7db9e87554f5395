package symq.qmgr.top;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.qmgr.terminal.Capabilities;

/** A site too large for a cell for each processor: a cell shows the load of one field, or of a few. */
final class Overview {
    private static final String BARS = "▁▂▃▄▅▆▇█";

    private Overview() {}

    /** At most so many rows, of which the last explains the others. */
    static List<Line> lines(Scene scene, Canvas canvas, int rows, @Nullable JobId selected) {
        int labelWidth = FieldMap.labelWidth(scene, canvas);
        int cells = Math.max(1, (canvas.columns() - labelWidth) / 11) * 10;
        int fieldsInACell = Math.ceilDiv(scene.tiles().size(), cells * Math.max(1, rows - 1));
        var lines = new ArrayList<Line>();
        for (int row = 0; row * cells * fieldsInACell < scene.tiles().size(); row++) {
            List<Tile> inRow = FieldMap.part(scene.tiles(), row, cells * fieldsInACell);
            Line line = canvas.line().cell(inRow.getFirst().label(), labelWidth, Style.PLAIN);
            for (int cell = 0; cell * fieldsInACell < inRow.size(); cell++) {
                draw(
                        line.add(cell % 10 == 0 ? " " : ""),
                        FieldMap.part(inRow, cell, fieldsInACell),
                        scene,
                        canvas.capabilities(),
                        selected);
            }
            lines.add(line);
        }
        lines.add(canvas.line()
                .add(
                        "each cell: the load of %s; @ the selected job; Tab shows processors"
                                .formatted(fieldsInACell == 1 ? "a field" : fieldsInACell + " fields"),
                        Style.FAINT));
        return lines;
    }

    private static void draw(
            Line line, List<Tile> tiles, Scene scene, Capabilities capabilities, @Nullable JobId selected) {
        Tile.Use worst = Tile.Use.FREE;
        JobId first = null;
        boolean hasSelected = false;
        long taken = 0;
        long all = 0;
        for (Tile tile : tiles) {
            Tile.Use use =
                    tile.idle() == Tile.Use.FREE && !tile.condition().isEmpty() ? Tile.Use.RESERVED : tile.idle();
            worst = use.compareTo(worst) > 0 ? use : worst;
            all += tile.processors().size();
            for (Tile.Cell cell : tile.processors()) {
                JobId job = cell.job();
                if (job != null) {
                    taken++;
                    first = first == null ? job : first;
                    hasSelected |= job.equals(selected);
                }
            }
        }
        if (hasSelected) {
            line.add("@", Style.BAR);
        } else if (worst != Tile.Use.FREE || first == null) {
            line.add(FieldMap.glyph(worst, capabilities), FieldMap.style(worst));
        } else {
            // Only what is quite full looks so.
            String scale = capabilities.unicode() ? BARS : "123456789#";
            int level = (int) (taken == all ? scale.length() - 1 : Math.max(0, taken * scale.length() / all - 1));
            line.add(scale.substring(level, level + 1), Style.tint(scene.ink(first)));
        }
    }
}
