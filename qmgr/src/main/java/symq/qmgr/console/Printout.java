package symq.qmgr.console;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import symq.model.site.Host;
import symq.model.site.Site;
import symq.model.state.State;
import symq.sitefile.Section;
import symq.sitefile.SiteText;

/** Writes the commands that make a site again. Pure. */
final class Printout {
    private static final Set<Section.Kind> ONLY_IN_FILE = EnumSet.of(
            Section.Kind.LINK, Section.Kind.GROUPS, Section.Kind.CALENDAR, Section.Kind.LAUNCH, Section.Kind.PREFER);

    private Printout() {}

    /** @param names empty for all */
    static List<String> of(State state, Noun noun, List<String> names) {
        if (noun == Noun.NODE) {
            return state.hosts().stream()
                    .filter(host -> names.isEmpty() || names.contains(host.name()))
                    .map(Printout::node)
                    .toList();
        }
        List<Section> sections = SiteText.sections(state.site());
        var lines = new ArrayList<String>();
        // The server comes last, as its default queue must exist.
        for (Noun each : noun == Noun.SERVER
                ? List.of(Noun.FIELD, Noun.QUEUE, Noun.MODE, Noun.BUDGET, Noun.SERVER)
                : List.of(noun)) {
            sections.stream()
                    .filter(section ->
                            section.kind() == each.kind && (names.isEmpty() || names.contains(section.name())))
                    .forEach(section -> lines.addAll(commands(state.site(), each, section)));
        }
        if (noun != Noun.SERVER) {
            Set<String> declared = sections.stream()
                    .filter(section -> section.kind() == noun.kind)
                    .map(Section::name)
                    .collect(Collectors.toSet());
            (names.isEmpty() ? noun.names(state) : names)
                    .stream()
                            .filter(name -> !declared.contains(name))
                            .forEach(name ->
                                    lines.add("# " + noun.word() + " " + name + " exists without being created"));
        }
        List<String> omitted = sections.stream()
                .map(Section::kind)
                .filter(ONLY_IN_FILE::contains)
                .distinct()
                .map(Section.Kind::word)
                .toList();
        if (noun == Noun.SERVER && !omitted.isEmpty()) {
            lines.add("# Only symq config prints the site's other tables: " + String.join(", ", omitted));
        }
        return lines;
    }

    /** By the console's names, in its order. */
    static Map<String, String> attributes(Site site, Noun noun, Section section) {
        var values = new HashMap<>(section.values());
        if (noun == Noun.QUEUE) {
            values.put("queue_type", "Execution");
            values.putIfAbsent("enabled", true);
            values.putIfAbsent("started", true);
        } else if (noun == Noun.SERVER && site.defaultQueue().isDefault()) {
            values.put(AttributeCatalog.DEFAULT_QUEUE, site.defaultQueue().name());
        }
        var spelt = new LinkedHashMap<String, String>();
        for (Attribute attribute : AttributeCatalog.of(noun)) {
            Object value = values.get(attribute.key());
            if (value != null && !value.equals(List.of())) {
                spelt.put(attribute.name(), Attribute.spelt(value));
            }
        }
        return spelt;
    }

    private static List<String> commands(Site site, Noun noun, Section section) {
        String object = noun.word() + (noun == Noun.SERVER ? "" : " " + Script.quote(section.name()));
        List<String> terms = attributes(site, noun, section).entrySet().stream()
                .map(entry -> entry.getKey() + " = " + entry.getValue())
                .toList();
        // These may not be valid until they have all their attributes.
        if (noun == Noun.FIELD || noun == Noun.BUDGET) {
            return List.of("create " + object + " " + String.join(", ", terms));
        }
        var lines = new ArrayList<>(List.of("#", "# " + section.title(), "#"));
        if (noun != Noun.SERVER) {
            lines.add("create " + object);
        }
        terms.forEach(term -> lines.add("set " + object + " " + term));
        return lines;
    }

    private static String node(Host host) {
        String reason = host.offline();
        return "set node " + Script.quote(host.name()) + " state = "
                + (reason == null
                        ? "free"
                        : reason.isEmpty() ? "offline" : "offline, comment = " + Script.quote(reason));
    }
}
