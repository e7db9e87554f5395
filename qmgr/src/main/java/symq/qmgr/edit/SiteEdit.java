package symq.qmgr.edit;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import symq.model.site.Catalog;
import symq.model.site.Field;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.model.state.State;
import symq.model.text.Names;
import symq.qmgr.syntax.CommandErrors;
import symq.qmgr.syntax.Directive;
import symq.qmgr.syntax.Noun;
import symq.qmgr.syntax.Verb;
import symq.sitefile.Section;
import symq.sitefile.SiteFile;
import symq.sitefile.SiteFileException;
import symq.sitefile.SiteText;

/** Works out the site that a directive asks for, by editing the site file's tables and reading them back. Pure. */
public final class SiteEdit {
    private static final Pattern BUDGET = Pattern.compile("(user|group|project):(.+):(day|week|month)");

    private static final int MOST_NAMED = 10;

    private final State state;
    private final Catalog catalog;
    private final List<Section> sections;

    private SiteEdit(State state) {
        this.state = state;
        catalog = state.site().catalog();
        sections = SiteText.sections(state.site());
    }

    public static Site apply(State state, Directive directive) {
        var edit = new SiteEdit(state);
        Noun noun = directive.noun();
        for (String name : noun == Noun.SERVER ? List.of("") : directive.names()) {
            if (directive.verb() == Verb.DELETE) {
                edit.delete(noun, name);
            } else if (noun == Noun.NODE) {
                edit.changeFieldsOf(name, directive.terms());
            } else {
                edit.change(
                        noun,
                        directive.verb() == Verb.CREATE
                                ? edit.create(noun, name)
                                : edit.declare(noun, name, directive.terms()),
                        directive.terms());
            }
        }
        try {
            return SiteFile.parse("", Section.write(edit.sections).getBytes(StandardCharsets.UTF_8));
        } catch (SiteFileException invalid) {
            String first = invalid.firstProblem();
            throw directive.verb() == Verb.DELETE
                    ? CommandErrors.of(
                            "the rest of the site still needs that %s, and without it would have: %s",
                            noun.word(), first.split("; ", 2)[0])
                    : CommandErrors.of("%s", first.replace("in a [[field]]", "with: create field NAME"));
        }
    }

    private Optional<Section> declared(Noun noun, String name) {
        return sections.stream()
                .filter(section -> section.kind() == noun.kind && section.name().equals(name))
                .findFirst();
    }

    /** The built-in queue and mode, and a field that joined by itself, are declared by their first change. */
    private Section declare(Noun noun, String name, List<Directive.Term> terms) {
        return declared(noun, name).orElseGet(() -> {
            noun.checkKnown(state, List.of(name));
            Section section =
                    noun == Noun.FIELD ? joined(name, terms) : new Section(Objects.requireNonNull(noun.kind), name);
            sections.add(section);
            return section;
        });
    }

    /** Features and resources are no reason to stop following the host's hardware. */
    private Section joined(String name, List<Directive.Term> terms) {
        Field field = state.machine().fields().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
        return terms.stream().allMatch(term -> NodeCommands.isOfFields(term, catalog))
                ? SiteText.declaringNameOf(field)
                : SiteText.declaring(field);
    }

    /** A node's features are those of each of its fields. An amount would have to be divided among them. */
    private void changeFieldsOf(String host, List<Directive.Term> terms) {
        List<String> fields =
                state.machine().fieldsOn(host).stream().map(Field::name).toList();
        if (fields.isEmpty()) {
            throw CommandErrors.of("node %s has no field; make one with: create field %1$s", host);
        }
        for (Directive.Term term : terms) {
            if (fields.size() > 1
                    && !term.operator().isEmpty()
                    && !AttributeCatalog.of(Noun.NODE, term.attribute(), catalog)
                            .form()
                            .isList()) {
                throw CommandErrors.of(
                        "node %s has the fields %s; give each its share with set field",
                        host, Names.some(fields, MOST_NAMED));
            }
        }
        fields.forEach(field -> change(Noun.FIELD, declare(Noun.FIELD, field, terms), terms));
    }

    private Section create(Noun noun, String name) {
        if (noun == Noun.QUEUE
                && state.site().queue(name).isEmpty()
                && state.site().queueOrAlias(name).isPresent()) {
            throw CommandErrors.of("%s is an alias of another queue; first take it out of that one's aliases", name);
        }
        if (declared(noun, name).isPresent()
                || (noun == Noun.QUEUE && state.agenda().behind(name).isPresent())) {
            throw CommandErrors.of("%s %s already exists; change it with set", noun.word(), name);
        }
        var section = new Section(Objects.requireNonNull(noun.kind), name);
        Map<String, Object> values = section.values();
        if (noun == Noun.QUEUE && state.site().queue(name).isEmpty()) {
            // As in PBS, so that no job gets in before its limits are set.
            values.put("enabled", false);
            values.put("started", false);
        } else if (noun == Noun.FIELD) {
            values.put("name", name);
        } else if (noun == Noun.BUDGET) {
            Matcher parts = BUDGET.matcher(name);
            if (!parts.matches()) {
                throw CommandErrors.of(
                        "name a budget as user|group|project:NAME:day|week|month, such as user:ann:month");
            }
            values.put(parts.group(1), parts.group(2));
            values.put("per", parts.group(3));
        }
        sections.add(section);
        return section;
    }

    private void delete(Noun noun, String name) {
        noun.checkKnown(state, List.of(name));
        Section section = declared(noun, name)
                .orElseThrow(() -> CommandErrors.of(
                        "%s %s %s",
                        noun.word(),
                        name,
                        switch (noun) {
                            case FIELD -> "joined by itself, and goes with its host: delete node NAME";
                            case QUEUE -> "is built in, and goes when another is the default_queue";
                            default -> "is built in";
                        }));
        if (noun == Noun.RESOURCE) {
            List<String> jobs = state.jobs().stream()
                    .filter(job -> job.spec().resources().total().get(name) > 0)
                    .map(job -> job.id().toString())
                    .toList();
            if (!jobs.isEmpty()) {
                throw CommandErrors.of(
                        "resource %s is asked for by job(s) %s; let them end, or alter or delete them",
                        name, Names.some(jobs, MOST_NAMED));
            }
        }
        sections.remove(section);
    }

    private void change(Noun noun, Section section, List<Directive.Term> terms) {
        for (Directive.Term typed : terms) {
            for (Directive.Term term : EntityLimits.expand(noun, typed)) {
                Attribute attribute = AttributeCatalog.of(noun, term.attribute(), catalog);
                boolean siteWide = noun == Noun.SERVER && attribute.name().startsWith(AttributeCatalog.AVAILABLE);
                change(
                        siteWide
                                ? declared(
                                                Noun.RESOURCE,
                                                attribute.name().substring(AttributeCatalog.AVAILABLE.length()))
                                        .orElseThrow()
                                : section,
                        attribute,
                        term);
            }
        }
    }

    private void change(Section section, Attribute attribute, Directive.Term term) {
        Object value = attribute.changed(section.values().get(attribute.key()), term);
        if (attribute.key().equals(AttributeCatalog.DEFAULT_QUEUE)) {
            makeDefault((String) value);
        } else if (List.of(AttributeCatalog.TYPE, AttributeCatalog.FLAG).contains(attribute.key())) {
            ResourceAttributes.set(section, attribute.key(), (String) value);
        } else if (value == null) {
            section.values().remove(attribute.key());
        } else {
            section.values().put(attribute.key(), value);
        }
    }

    private void makeDefault(@Nullable String queue) {
        sections.stream()
                .filter(section -> section.kind() == Section.Kind.QUEUE)
                .forEach(section -> section.values().remove("default"));
        if (queue == null) {
            return;
        }
        declare(Noun.QUEUE, queue, List.of()).values().put("default", true);
        // The built-in queue would go, and strand its jobs.
        String builtIn = QueueSpec.BUILT_IN.name();
        if (state.site().queue(builtIn).isPresent()
                && state.jobs().stream().anyMatch(job -> job.demand().queues().contains(builtIn))) {
            declare(Noun.QUEUE, builtIn, List.of());
        }
    }
}
