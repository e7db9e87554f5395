package symq.accounting;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Admits what has, in each dimension that is named, one of the given values. */
public record Filter(Map<Dimension, List<String>> wanted) {
    public static final Filter NONE = new Filter(Map.of());

    /** An SQL condition, whose values are added to the parameters. */
    String condition(Parameters parameters) {
        var condition = new StringJoiner(" AND ").setEmptyValue("TRUE");
        wanted.forEach((dimension, values) -> condition.add(values.stream()
                .map(parameters::add)
                .collect(Collectors.joining(", ", dimension.column() + " IN (", ")"))));
        return condition.toString();
    }
}
