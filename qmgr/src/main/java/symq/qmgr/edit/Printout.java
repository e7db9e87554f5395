package symq.qmgr.edit;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import symq.cli.wording.ResourceWords;
import symq.model.site.Field;
import symq.model.site.FieldSpec;
import symq.model.site.Host;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.model.state.State;
import symq.qmgr.syntax.Noun;
import symq.qmgr.syntax.Script;
import symq.sitefile.Section;
import symq.sitefile.SiteText;

/** Writes the commands that make a site again. Pure. */
public final class Printout {
    private static final Set<Section.Kind> ONLY_IN_FILE = EnumSet.of(
            Section.Kind.LINK, Section.Kind.GROUPS, Section.Kind.CALENDAR, Section.Kind.LAUNCH, Section.Kind.PREFER);

    private Printout() {}

    /** @param names empty for all */
    public static List<String> of(State state, Noun noun, List<String> names) {
        if (noun == Noun.NODE) {
            return state.hosts().stream()
                    .filter(host -> names.isEmpty() || names.contains(host.name()))
                    .map(host -> node(state, host))
                    .toList();
        }
        List<Section> sections = SiteText.sections(state.site());
        var lines = new ArrayList<String>();
        // The server comes last, as its default queue must exist.
        for (Noun each : noun == Noun.SERVER
                ? List.of(Noun.RESOURCE, Noun.FIELD, Noun.QUEUE, Noun.MODE, Noun.BUDGET, Noun.SERVER)
                : List.of(noun)) {
            sections.stream()
                    .filter(section ->
                            section.kind() == each.kind && (names.isEmpty() || names.contains(section.name())))
                    .forEach(section -> lines.addAll(commands(state.site(), each, section)));
        }
        // The built-in queue's name is free to be an alias only once there is another default.
        for (QueueSpec queue : state.site().queues()) {
            String line = "set queue " + Script.quote(queue.name()) + " aliases = " + Attribute.spelt(queue.aliases());
            if (queue.aliases().contains(QueueSpec.BUILT_IN.name()) && lines.remove(line)) {
                lines.add(line);
            }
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
    public static Map<String, String> attributes(Site site, Noun noun, Section section) {
        var values = new HashMap<>(section.values());
        if (noun == Noun.QUEUE) {
            values.put("queue_type", "Execution");
            values.putIfAbsent("enabled", true);
            values.putIfAbsent("started", true);
        } else if (noun == Noun.RESOURCE) {
            values.putAll(ResourceAttributes.of(section));
        } else if (noun == Noun.SERVER && site.defaultQueue().isDefault()) {
            values.put(AttributeCatalog.DEFAULT_QUEUE, site.defaultQueue().name());
        }
        var spelt = new LinkedHashMap<String, String>();
        for (Attribute attribute : AttributeCatalog.of(noun, site.catalog())) {
            Object value = values.get(attribute.key());
            if (value != null && !value.equals(List.of())) {
                spelt.put(attribute.name(), EntityLimits.spelt(attribute.name(), Attribute.spelt(value)));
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
        Object count = noun == Noun.RESOURCE ? section.values().get("count") : null;
        if (count != null) {
            lines.add("set server " + AttributeCatalog.AVAILABLE + section.name() + " = " + count);
        }
        return lines;
    }

    private static String node(State state, Host host) {
        String reason = host.offline();
        var terms = new StringJoiner(", ", "set node " + Script.quote(host.name()) + " ", "");
        terms.add("state = " + (reason == null ? "free" : "offline"));
        if (reason != null && !reason.isEmpty()) {
            terms.add("comment = " + Script.quote(reason));
        }
        // With several fields, print field shows what each has.
        List<Field> fields = state.machine().fieldsOn(host.name());
        if (fields.size() == 1) {
            FieldSpec field = fields.getFirst().spec();
            if (!field.features().isEmpty()) {
                terms.add("features = " + Attribute.spelt(field.features()));
            }
            field.resources()
                    .declared()
                    .forEach((name, amount) -> terms.add(AttributeCatalog.AVAILABLE + name + " = "
                            + ResourceWords.value(name, amount, state.site().catalog())));
        }
        return terms.toString();
    }
}
