package symq.qmgr.help;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.site.Catalog;
import symq.qmgr.edit.Attribute;
import symq.qmgr.edit.AttributeCatalog;
import symq.qmgr.listing.Display;
import symq.qmgr.syntax.CommandErrors;
import symq.qmgr.syntax.Noun;
import symq.qmgr.syntax.Verb;

/** Explains the commands and the objects. */
public final class Help {
    private Help() {}

    public static void show(Display display, List<String> topic, Supplier<Catalog> catalog) {
        if (topic.isEmpty()) {
            var rows = new ArrayList<List<String>>();
            rows.add(List.of("COMMAND", "USE"));
            Stream.of(Verb.values()).forEach(verb -> rows.add(List.of(verb.word(), verb.summary)));
            display.table(rows);
            display.line("Objects: " + String.join(" ", Noun.wordsFor(Verb.LIST)));
            display.line("Try 'help set' or 'help queue'. Tab completes.");
            return;
        }
        String word = topic.getLast();
        Optional<Verb> verb = Verb.find(word);
        if (verb.isPresent()) {
            display.heading(verb.get().synopsis);
            display.line("  " + verb.get().summary);
            verb.get().examples().forEach(example -> display.line("    " + example));
        } else {
            object(
                    display,
                    Noun.find(word).orElseThrow(() -> CommandErrors.unknown("topic", word, topics())),
                    catalog.get());
        }
    }

    static List<String> topics() {
        return Stream.concat(Verb.words().stream(), Noun.wordsFor(Verb.LIST).stream())
                .toList();
    }

    private static void object(Display display, Noun noun, Catalog catalog) {
        display.line(Stream.of(Verb.values())
                .filter(verb -> verb.takesObject() && noun.goesWith(verb))
                .map(Verb::word)
                .collect(Collectors.joining(", ", "Commands: ", "")));
        if (noun == Noun.BUDGET) {
            display.line("Its name is user|group|project:NAME:day|week|month.");
        }
        if (noun == Noun.RESOURCE) {
            display.line("Say how much there is with: set server resources_available.NAME = 5, or the same of a node");
        }
        var rows = new ArrayList<List<String>>();
        rows.add(List.of("ATTRIBUTE", "MEANING"));
        for (Attribute attribute : AttributeCatalog.of(noun, catalog)) {
            String choices = String.join(", ", attribute.choices());
            rows.add(List.of(
                    attribute.name(),
                    attribute.form() == Attribute.Form.FIXED
                            ? "always " + choices
                            : attribute.meaning() + (choices.isEmpty() ? "" : " (" + choices + ")")));
        }
        if (rows.size() > 1) {
            display.table(rows);
        }
    }
}
