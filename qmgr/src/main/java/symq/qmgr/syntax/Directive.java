package symq.qmgr.syntax;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import symq.model.text.Names;

/**
 * A command of PBS's form: {@code VERB OBJECT [NAME,...] [ATTRIBUTE [OPERATOR VALUE],...]}.
 *
 * @param names empty for all, and for the server
 */
public record Directive(Verb verb, Noun noun, List<String> names, List<Term> terms) {
    /** @param operator =, += or -=; empty, as is the value, where only an attribute is named */
    public record Term(String attribute, String operator, String value) {}

    /** @param tokens those after the object's kind */
    public static Directive parse(Verb verb, Noun noun, List<Statement.Token> tokens, String siteName) {
        var rest = new ArrayDeque<>(tokens);
        var names = new ArrayList<String>();
        boolean attributeFirst = tokens.size() > 1 && tokens.get(1).isOperator();
        if (noun == Noun.SERVER) {
            if (!tokens.isEmpty()
                    && !attributeFirst
                    && List.of(siteName, "@" + siteName, "@default")
                            .contains(tokens.getFirst().text())) {
                rest.removeFirst();
            }
        } else if (!tokens.isEmpty() && !attributeFirst) {
            do {
                String name = word(rest, "a name");
                names.add(
                        noun == Noun.BUDGET
                                ? name
                                : name.replaceFirst("@(default|" + Pattern.quote(siteName) + ")$", ""));
            } while (skipComma(rest));
        }

        if (!verb.onlyReads() && noun != Noun.SERVER && (names.isEmpty() || names.contains(""))) {
            throw CommandErrors.of("name the %s: %s", noun.word(), verb.synopsis);
        }
        List<Term> terms = terms(rest, verb == Verb.SET || verb == Verb.CREATE);
        if (terms.isEmpty() ? verb == Verb.SET || verb == Verb.UNSET : verb == Verb.DELETE || verb == Verb.PRINT) {
            throw CommandErrors.of("write: %s, with commas between several names", verb.synopsis);
        }
        return new Directive(
                verb,
                noun,
                names.contains("") ? List.of() : names.stream().distinct().toList(),
                terms);
    }

    private static List<Term> terms(Deque<Statement.Token> rest, boolean withValues) {
        var terms = new ArrayList<Term>();
        for (boolean more = !rest.isEmpty(); more; more = skipComma(rest)) {
            String word = word(rest, "an attribute");
            if (!withValues) {
                terms.add(new Term(word, "", ""));
            } else if (!rest.isEmpty() && rest.getFirst().isOperator()) {
                terms.add(new Term(word, rest.removeFirst().text(), word(rest, "the value of " + Names.brief(word))));
            } else if (terms.isEmpty()) {
                throw CommandErrors.of("'%s' has no value; write ATTRIBUTE = VALUE", Names.brief(word));
            } else {
                Term last = terms.removeLast();
                terms.add(new Term(last.attribute(), last.operator(), last.value() + "," + word));
            }
        }
        if (!rest.isEmpty()) {
            throw CommandErrors.of(
                    "unexpected '%s'; put commas between attributes, and quotes round a value with spaces",
                    Names.brief(rest.getFirst().text()));
        }
        return terms;
    }

    private static String word(Deque<Statement.Token> rest, String expected) {
        if (rest.isEmpty() || rest.getFirst().sign()) {
            throw CommandErrors.of("%s is missing", expected);
        }
        return rest.removeFirst().text();
    }

    private static boolean skipComma(Deque<Statement.Token> rest) {
        boolean comma = !rest.isEmpty() && rest.getFirst().isComma();
        if (comma) {
            rest.removeFirst();
        }
        return comma;
    }
}
