package symq.model.resource;

import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A condition on the features that a field is declared to have. */
public sealed interface Features {
    static Features any() {
        return AllOf.NOTHING;
    }

    record Has(String name) implements Features {}

    record AllOf(List<Features> parts) implements Features {
        private static final AllOf NOTHING = new AllOf(List.of());
    }

    record OneOf(List<Features> parts) implements Features {}

    default boolean metBy(Collection<String> features) {
        return switch (this) {
            case Has(String name) -> features.contains(name);
            case AllOf(var parts) -> parts.isEmpty() || parts.stream().allMatch(part -> part.metBy(features));
            case OneOf(var parts) -> parts.stream().anyMatch(part -> part.metBy(features));
        };
    }

    default boolean isAny() {
        return this instanceof AllOf(var parts) && parts.isEmpty();
    }

    default Features and(Features other) {
        List<Features> all = Stream.of(this, other)
                .flatMap(each -> each instanceof AllOf(var parts) ? parts.stream() : Stream.of(each))
                .distinct()
                .toList();
        return all.size() == 1 ? all.getFirst() : new AllOf(all);
    }

    /** Every feature that it names, perhaps more than once. */
    default Stream<String> names() {
        return switch (this) {
            case Has(String name) -> Stream.of(name);
            case AllOf(var parts) -> parts.stream().flatMap(Features::names);
            case OneOf(var parts) -> parts.stream().flatMap(Features::names);
        };
    }

    /** As in {@code ib&(avx2|avx512)}. */
    default String text() {
        return switch (this) {
            case Has(String name) -> name;
            case AllOf(var parts) -> joined(parts, "&");
            case OneOf(var parts) -> joined(parts, "|");
        };
    }

    private static String joined(List<Features> parts, String operator) {
        return parts.stream()
                .map(part -> part instanceof Has ? part.text() : "(" + part.text() + ")")
                .collect(Collectors.joining(operator));
    }
}
