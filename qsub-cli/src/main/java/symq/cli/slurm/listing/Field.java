package symq.cli.slurm.listing;

import java.util.Comparator;
import java.util.function.Function;

/** One thing that a format can show of a row, and a sort order go by. */
public record Field<T>(String heading, Function<T, String> text, Comparator<T> order) {}
