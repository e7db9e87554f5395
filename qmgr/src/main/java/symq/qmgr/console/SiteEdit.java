package symq.qmgr.console;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.model.state.State;
import symq.sitefile.Section;
import symq.sitefile.SiteFile;
import symq.sitefile.SiteFileException;
import symq.sitefile.SiteText;

/** Works out the site that a directive asks for, by editing the site file's tables and reading them back. Pure. */
final class SiteEdit {
    private static final Pattern BUDGET = Pattern.compile("(user|group|project):(.+):(day|week|month)");

    private final State state;
    private final List<Section> sections;

    private SiteEdit(State state) {
        this.state = state;
        sections = SiteText.sections(state.site());
    }

    static Site apply(State state, Directive directive) {
        var edit = new SiteEdit(state);
        Noun noun = directive.noun();
        for (String name : noun == Noun.SERVER ? List.of("") : directive.names()) {
            if (directive.verb() == Verb.DELETE) {
                edit.delete(noun, name);
            } else {
                Section section = directive.verb() == Verb.CREATE ? edit.create(noun, name) : edit.declare(noun, name);
                directive.terms().forEach(term -> edit.change(noun, section, term));
            }
        }
        try {
            return SiteFile.parse("", Section.write(edit.sections).getBytes(StandardCharsets.UTF_8));
        } catch (SiteFileException invalid) {
            String first = invalid.firstProblem();
            throw directive.verb() == Verb.DELETE
                    ? Mistakes.of(
                            "the rest of the site still needs that %s, and without it would have: %s",
                            noun.word(), first.split("; ", 2)[0])
                    : Mistakes.of("%s", first.replace("in a [[field]]", "with: create field NAME"));
        }
    }

    private Optional<Section> declared(Noun noun, String name) {
        return sections.stream()
                .filter(section -> section.kind() == noun.kind && section.name().equals(name))
                .findFirst();
    }

    private void checkKnown(Noun noun, String name) {
        List<String> names = noun.names(state);
        if (!names.contains(name)) {
            throw Mistakes.unknown(noun.word(), name, names);
        }
    }

    /** The built-in queue and mode, and a field that joined by itself, are declared by their first change. */
    private Section declare(Noun noun, String name) {
        return declared(noun, name).orElseGet(() -> {
            checkKnown(noun, name);
            Section section = noun == Noun.FIELD
                    ? SiteText.declaring(state.machine().fields().stream()
                            .filter(field -> field.name().equals(name))
                            .findFirst()
                            .orElseThrow())
                    : new Section(Objects.requireNonNull(noun.kind), name);
            sections.add(section);
            return section;
        });
    }

    private Section create(Noun noun, String name) {
        if (declared(noun, name).isPresent()
                || (noun == Noun.QUEUE && state.agenda().behind(name).isPresent())) {
            throw Mistakes.of("%s %s already exists; change it with set", noun.word(), name);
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
                throw Mistakes.of("name a budget as user|group|project:NAME:day|week|month, such as user:ann:month");
            }
            values.put(parts.group(1), parts.group(2));
            values.put("per", parts.group(3));
        }
        sections.add(section);
        return section;
    }

    private void delete(Noun noun, String name) {
        checkKnown(noun, name);
        Section section = declared(noun, name)
                .orElseThrow(() -> Mistakes.of(
                        "%s %s %s",
                        noun.word(),
                        name,
                        switch (noun) {
                            case FIELD -> "joined by itself, and goes with its host: delete node NAME";
                            case QUEUE -> "is built in, and goes when another is the default_queue";
                            default -> "is built in";
                        }));
        sections.remove(section);
    }

    private void change(Noun noun, Section section, Directive.Term term) {
        Attribute attribute = AttributeCatalog.of(noun, term.attribute());
        if (term.attribute().toLowerCase(Locale.ROOT).matches("max_run(_res.*)?")
                && !term.operator().isEmpty()
                && !term.value().startsWith("[u:PBS_GENERIC")) {
            throw Mistakes.of("%s takes only a limit for each user, such as [u:PBS_GENERIC=4]", term.attribute());
        }
        Object value = attribute.changed(section.values().get(attribute.key()), term);
        if (attribute.key().equals(AttributeCatalog.DEFAULT_QUEUE)) {
            makeDefault((String) value);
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
        declare(Noun.QUEUE, queue).values().put("default", true);
        // The built-in queue would go, and strand its jobs.
        String builtIn = QueueSpec.BUILT_IN.name();
        if (state.site().queue(builtIn).isPresent()
                && state.jobs().stream().anyMatch(job -> job.queue().equals(builtIn))) {
            declare(Noun.QUEUE, builtIn);
        }
    }
}
