package symq.model.site;

import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The links inside one field. Processors are numbered within it. */
public sealed interface FieldLinks {
    /** Null for a field with no {@code links}. */
    static @Nullable FieldLinks of(Field field) {
        String links = field.spec().traits().links();
        if (links == null || field.processors() == 0) {
            return null;
        }
        return switch (links) {
            case "ring" -> new Grid(1, field.processors(), true);
            case "hypercube" -> new Cube(Integer.numberOfTrailingZeros(field.processors()));
            default -> {
                int by = links.indexOf('x');
                yield new Grid(
                        Integer.parseInt(links.substring(links.indexOf(':') + 1, by)),
                        Integer.parseInt(links.substring(by + 1)),
                        links.startsWith("torus"));
            }
        };
    }

    /** The most hops between two of its processors. */
    int diameter();

    /** A processor than which none is nearer to the rest. */
    int middle();

    /** May name one twice, or the processor itself. */
    void forEachNeighbour(int processor, IntConsumer action);

    /** A mesh, or if it wraps a torus, numbered row by row. A ring is a torus of one row. */
    record Grid(int rows, int columns, boolean wraps) implements FieldLinks {
        @Override
        public int diameter() {
            return wraps ? rows / 2 + columns / 2 : rows + columns - 2;
        }

        @Override
        public int middle() {
            return wraps ? 0 : (rows - 1) / 2 * columns + (columns - 1) / 2;
        }

        @Override
        public void forEachNeighbour(int processor, IntConsumer action) {
            int row = processor / columns;
            int column = processor - row * columns;
            action.accept(row * columns + step(column, -1, columns));
            action.accept(row * columns + step(column, 1, columns));
            action.accept(step(row, -1, rows) * columns + column);
            action.accept(step(row, 1, rows) * columns + column);
        }

        private int step(int from, int by, int size) {
            int to = from + by;
            return to >= 0 && to < size ? to : wraps ? size - 1 - from : from;
        }
    }

    record Cube(int dimensions) implements FieldLinks {
        @Override
        public int diameter() {
            return dimensions;
        }

        @Override
        public int middle() {
            return 0;
        }

        @Override
        public void forEachNeighbour(int processor, IntConsumer action) {
            for (int bit = 0; bit < dimensions; bit++) {
                action.accept(processor ^ (1 << bit));
            }
        }
    }
}
