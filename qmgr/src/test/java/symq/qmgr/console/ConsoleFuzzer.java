package symq.qmgr.console;

import java.util.List;
import java.util.Set;
import symq.cli.command.Failure;
import symq.model.event.Event;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.model.text.OsText;
import symq.qmgr.edit.SiteEdit;
import symq.qmgr.syntax.Directive;
import symq.qmgr.syntax.Noun;
import symq.qmgr.syntax.Script;
import symq.qmgr.syntax.Statement;
import symq.qmgr.syntax.Verb;

/** For {@code bench/fuzz}: a console script, of which the commands that edit the site are carried out. */
public final class ConsoleFuzzer {
    private static final Set<Verb> VERBS = Set.of(Verb.CREATE, Verb.DELETE, Verb.SET, Verb.UNSET);
    private static final Set<Noun> NOUNS =
            Set.of(Noun.SERVER, Noun.QUEUE, Noun.FIELD, Noun.MODE, Noun.BUDGET, Noun.RESOURCE);

    private ConsoleFuzzer() {}

    public static void fuzzerTestOneInput(byte[] script) {
        State state = State.EMPTY;
        for (Statement statement : Script.parse(OsText.decode(script))) {
            try {
                state = edited(state, statement);
            } catch (Failure refused) {
                // The console's own way to say no.
            }
        }
    }

    private static State edited(State state, Statement statement) {
        List<String> words = statement.words();
        Verb verb = Verb.of(words.getFirst());
        if (!VERBS.contains(verb) || words.size() < 2) {
            return state;
        }
        Noun noun = Noun.of(words.get(1));
        if (!noun.goesWith(verb)) {
            return state;
        }
        List<Statement.Token> tokens = statement.tokens();
        Directive directive = Directive.parse(
                verb, noun, tokens.subList(2, tokens.size()), state.site().name());
        return NOUNS.contains(noun)
                ? Replay.replay(state, Event.SiteApplied.fromFile(SiteEdit.apply(state, directive), "ann"))
                : state;
    }
}
