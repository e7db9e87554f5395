package symq.cli.wording;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import symq.model.resource.Amounts;
import symq.model.site.Catalog;
import symq.model.site.ResourceSpec;
import symq.model.text.Sizes;

/** PBS's names for the resources of {@link Amounts}, and its spelling of their values. */
public final class ResourceWords {
    private ResourceWords() {}

    /** {@code ncpus}, {@code mem}, {@code ngpus}, or the site's own name. */
    public static String name(String resource) {
        return switch (resource) {
            case Amounts.PROCESSORS -> "ncpus";
            case Amounts.MEMORY -> "mem";
            case Amounts.GPUS -> "ngpus";
            default -> resource;
        };
    }

    /** The built-in resources, then the site's. */
    public static List<String> resources(Catalog catalog) {
        return Stream.concat(
                        Amounts.BUILT_IN.stream(), catalog.resources().stream().map(ResourceSpec::name))
                .toList();
    }

    /** The resource that has this {@link #name}, in any letter case. */
    public static Optional<String> resource(String name, Catalog catalog) {
        return catalog.resource(name)
                .map(ResourceSpec::name)
                .or(() -> resources(catalog).stream()
                        .filter(each -> name(each).equalsIgnoreCase(name))
                        .findFirst());
    }

    /** A size such as {@code 100gb}, or a count. A resource that the site no longer declares is a count. */
    public static String value(String resource, long amount, Catalog catalog) {
        return catalog.isSize(resource) ? Sizes.format(amount) : Long.toString(amount);
    }

    /** Reads a {@link #value}. Empty if the text is none for this resource. */
    public static OptionalLong parse(String resource, String text, Catalog catalog) {
        if (catalog.isSize(resource)) {
            return Sizes.parse(text);
        }
        return text.matches("\\d{1,18}") ? OptionalLong.of(Long.parseLong(text)) : OptionalLong.empty();
    }

    /** As in {@code scratch=100gb}. */
    public static String assignment(String resource, long amount, Catalog catalog) {
        return name(resource) + "=" + value(resource, amount, catalog);
    }
}
