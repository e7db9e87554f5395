package symq.qmgr.help;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.model.state.State;
import symq.qmgr.edit.Attribute;
import symq.qmgr.edit.AttributeCatalog;
import symq.qmgr.syntax.Noun;
import symq.qmgr.syntax.Script;
import symq.qmgr.syntax.Statement;
import symq.qmgr.syntax.Verb;

/** The words that could come next in a command. Pure. */
public final class Completion {
    private Completion() {}

    /** @param before the line up to the word that is being typed */
    public static List<String> after(String before, State state) {
        List<Statement> statements = Script.parse(before + " _");
        if (statements.isEmpty()) {
            return List.of();
        }
        List<Statement.Token> all = statements.getLast().tokens();
        List<Statement.Token> typed = all.subList(0, all.size() - 1);
        if (typed.isEmpty()) {
            return Verb.words();
        }
        return Verb.find(typed.getFirst().text())
                .map(verb -> after(verb, typed, state))
                .orElse(List.of());
    }

    private static List<String> after(Verb verb, List<Statement.Token> typed, State state) {
        String last = typed.getLast().text();
        return switch (verb) {
            case HELP -> Help.topics();
            case HOLD, RELEASE, SIGNAL, WHY ->
                last.equals("-s")
                        ? List.of("TERM", "KILL", "INT", "HUP", "USR1", "USR2", "STOP", "CONT")
                        : Noun.JOB.names(state);
            case FORCE ->
                typed.size() == 1
                        ? plus(Noun.MODE.names(state), "--clear")
                        : typed.size() == 2 ? List.of("--for") : List.of();
            case RESERVE ->
                last.equals("-U")
                        ? Noun.USER.names(state)
                        : typed.stream().anyMatch(token -> token.text().equals("--hosts"))
                                ? Noun.NODE.names(state)
                                : List.of("-R", "-E", "-D", "-l", "-N", "-U", "--hosts");
            case CALENDAR -> last.equals("--user") ? Noun.USER.names(state) : List.of();
            case LEDGER, TOP, QUIT -> List.of();
            case CREATE, DELETE, SET, UNSET, LIST, PRINT ->
                typed.size() == 1
                        ? Noun.wordsFor(verb)
                        : Noun.find(typed.get(1).text())
                                .map(noun -> inObject(verb, noun, typed.subList(2, typed.size()), state))
                                .orElse(List.of());
        };
    }

    private static List<String> inObject(Verb verb, Noun noun, List<Statement.Token> typed, State state) {
        if (noun == Noun.JOB || noun == Noun.RESERVATION) {
            return (!typed.isEmpty() && typed.getLast().text().equals("-u") ? Noun.USER : noun).names(state);
        }
        // Names alternate with commas, until something else follows one.
        boolean naming = noun != Noun.SERVER
                && typed.size() % 2 == 0
                && IntStream.range(0, typed.size() / 2)
                        .allMatch(pair -> typed.get(2 * pair + 1).isComma());
        if (naming) {
            return verb != Verb.CREATE ? noun.names(state) : noun == Noun.FIELD ? Noun.NODE.names(state) : List.of();
        }
        if (verb == Verb.DELETE || verb == Verb.PRINT) {
            return List.of();
        }
        List<String> attributes = AttributeCatalog.of(noun, state.site().catalog()).stream()
                .filter(each -> each.form() != Attribute.Form.FIXED)
                .map(Attribute::name)
                .toList();
        int operator = IntStream.range(1, typed.size())
                .filter(at -> typed.get(at).isOperator())
                .max()
                .orElse(-1);
        if (operator < 0) {
            boolean attributeTyped = !typed.isEmpty()
                    && !typed.getLast().isComma()
                    && (noun == Noun.SERVER
                            || (typed.size() > 1 && !typed.get(typed.size() - 2).isComma()));
            return attributeTyped ? List.of() : attributes;
        }
        Optional<Attribute> last = AttributeCatalog.find(
                noun, typed.get(operator - 1).text(), state.site().catalog());
        List<String> values = last.map(attribute -> values(attribute, state)).orElse(List.of());
        if (typed.getLast().isComma()) {
            return last.filter(attribute -> attribute.form().isList()).isPresent()
                    ? Stream.concat(values.stream(), attributes.stream()).toList()
                    : attributes;
        }
        return typed.getLast().isOperator() ? values : List.of();
    }

    private static List<String> values(Attribute attribute, State state) {
        return switch (attribute.form()) {
            case QUEUE -> Noun.QUEUE.names(state);
            case HOST -> Noun.NODE.names(state);
            case FIELDS -> Noun.FIELD.names(state);
            case USERS -> Noun.USER.names(state);
            case GROUPS -> List.copyOf(state.site().groups().keySet());
            case FEATURES -> List.copyOf(state.site().features());
            case WORDS, TEXT, FLAG, COUNT, NUMBER, FIXED -> attribute.choices();
        };
    }

    private static List<String> plus(List<String> words, String word) {
        return Stream.concat(words.stream(), Stream.of(word)).toList();
    }
}
