package symq.qmgr.edit;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.site.Catalog;
import symq.model.site.Host;
import symq.model.state.State;
import symq.model.text.Names;
import symq.qmgr.syntax.CommandErrors;
import symq.qmgr.syntax.Directive;
import symq.qmgr.syntax.Noun;

/** Translates a directive about nodes into the command lines that carry it out. Pure. */
public final class NodeCommands {
    private NodeCommands() {}

    /** Whether the term is about what the site says of a node's fields, rather than about its state. */
    public static boolean isOfFields(Directive.Term term, Catalog catalog) {
        return AttributeCatalog.find(Noun.NODE, term.attribute(), catalog)
                .filter(attribute ->
                        attribute.form().isList() || attribute.name().startsWith(AttributeCatalog.AVAILABLE))
                .isPresent();
    }

    /** Leaves out the terms that are {@link #isOfFields}. */
    public static List<List<String>> of(Directive directive, State state) {
        List<String> names = directive.names();
        return switch (directive.verb()) {
            case LIST -> {
                if (!directive.terms().isEmpty()) {
                    throw CommandErrors.of("list node shows every attribute; put commas between several names");
                }
                yield List.of(Stream.concat(Stream.of("pbsnodes"), names.isEmpty() ? Stream.of("-a") : names.stream())
                        .toList());
            }
            case DELETE ->
                names.stream()
                        .map(name -> List.of("symq", "remove", "--", name))
                        .toList();
            default -> {
                Catalog catalog = state.site().catalog();
                List<Directive.Term> terms = directive.terms().stream()
                        .filter(term -> !isOfFields(term, catalog))
                        .toList();
                yield terms.isEmpty()
                        ? List.of()
                        : names.stream()
                                .map(name -> change(
                                        name,
                                        state.host(name).map(Host::offline).orElse(null),
                                        terms,
                                        catalog))
                                .toList();
            }
        };
    }

    private static List<String> change(
            String name, @Nullable String reason, List<Directive.Term> terms, Catalog catalog) {
        boolean offline = reason != null;
        String comment = null;
        for (Directive.Term term : terms) {
            if (AttributeCatalog.of(Noun.NODE, term.attribute(), catalog).name().equals("comment")) {
                comment = term.value();
            } else {
                offline = switch (term.operator() + term.value().toLowerCase(Locale.ROOT)) {
                    case "=offline", "+=offline" -> true;
                    case "=free", "-=offline", "" -> false;
                    default ->
                        throw CommandErrors.of(
                                "a node's state can be set to offline or free, not \"%s\"", Names.brief(term.value()));
                };
            }
        }
        if (!offline && comment != null && !comment.isEmpty()) {
            throw CommandErrors.of("a comment says why a node is offline, so set state = offline with it");
        }
        return offline
                ? List.of(
                        "pbsnodes",
                        "-o",
                        "-C",
                        comment != null ? comment : Objects.requireNonNullElse(reason, ""),
                        name)
                : List.of("pbsnodes", "-r", name);
    }
}
